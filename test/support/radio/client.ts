import { startServer } from "../specwire.ts";

/** `bt` gives a tool's JSON and throws its error; `fails` gives the error and throws if there is none. */
export function radioCalls({ client, pid }) {
  const raw = async (name, args = {}, options = {}) => {
    const result = await client.callTool({ name: `bt_${name}`, arguments: args }, { timeout: 120_000, ...options });
    return { isError: result.isError === true, text: result.content[0].text };
  };
  return {
    client,
    pid,
    async bt(name, args, options) {
      const { isError, text } = await raw(name, args, options);
      if (isError) throw new Error(text);
      return JSON.parse(text);
    },
    async fails(name, args) {
      const { isError, text } = await raw(name, args);
      if (!isError) throw new Error(`bt_${name} succeeded: ${text}`);
      return text;
    },
    resource: async (path) => JSON.parse((await client.readResource({ uri: `bluetooth://${path}` })).contents[0].text),
  };
}

export async function startRadio(env, { args = [], clientOptions = {} } = {}) {
  return radioCalls(
    await startServer(["serve", "--toolsets", "bluetooth", "--no-semantic", ...args], { env, clientOptions }),
  );
}

/** The two revisions of MCP differ in how they elicit and subscribe. */
export const ERAS = { 2025: {}, 2026: { versionNegotiation: { mode: "auto" } } };
