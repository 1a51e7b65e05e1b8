/** Runs in the browser: a host of MCP Apps on the official AppBridge. `callTool` reaches the real server. */
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/** What the extension tells hosts to apply to a page that asks for nothing more. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

window.showApp = async (html, args, result) => {
  const frame = Object.assign(document.createElement("iframe"), { title: "App", sandbox: "allow-scripts" });
  frame.style.cssText = "width: 100%; border: 0";
  document.body.append(frame);
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const context = () => ({ theme: dark.matches ? "dark" : "light" });
  const bridge = new AppBridge(null, { name: "host", version: "1" }, { serverTools: {} }, { hostContext: context() });
  dark.addEventListener("change", () => bridge.setHostContext(context()));
  bridge.oncalltool = (params) => window.callTool(params);
  bridge.onsizechange = ({ height }) => frame.style.setProperty("height", `${height}px`);
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: args });
    await bridge.sendToolResult(result);
  };
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace("<head>", `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  window.bridge = bridge;
};
