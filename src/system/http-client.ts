// A module of its own, so that the bundle loads it only when something is fetched.
export { EnvHttpProxyAgent, fetch } from "undici";
