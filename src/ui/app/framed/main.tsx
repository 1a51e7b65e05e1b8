/** The entry of the MCP App: a tool's view in a host's frame, which gets its data through that host. */
import { App, type McpUiHostContext } from "@modelcontextprotocol/ext-apps";
import { render } from "preact";
import { version } from "../../../../package.json";
import { setTransport } from "../api.ts";
import { navigate } from "../router.ts";
import { chooseTheme } from "../theme.ts";
import { FramedView, type ToolCall } from "./framed-view.tsx";

const USUAL_HEIGHT = 640;
/** The SDK would give up after a minute, which a large capture can take. */
const CALL_TIMEOUT_MS = 600_000;

const root = document.getElementById("app")!;
const host = new App({ name: "specwire", version }, {}, { autoResize: false });
let toolCall: ToolCall = { tool: root.dataset.tool! };

function show(changes: Partial<ToolCall>): void {
  toolCall = { ...toolCall, ...changes };
  render(<FramedView {...toolCall} />, root);
}

function followHost({ theme, containerDimensions = {} }: McpUiHostContext = {}): void {
  chooseTheme(theme);
  if ("height" in containerDimensions) return;
  host.sendSizeChanged({ height: Math.min(USUAL_HEIGHT, containerDimensions.maxHeight ?? USUAL_HEIGHT) });
}

/** A frame's own address is the host's, so the browser must follow no link. */
function followLink(event: MouseEvent): void {
  const target = (event.target as Element).closest("a")?.getAttribute("href");
  if (!target || event.defaultPrevented) return;
  event.preventDefault();
  if (target.startsWith("#")) navigate(target);
  else host.openLink({ url: target }).catch(() => {});
}

setTransport(async ({ tool, args }, { signal }) => {
  const request = { name: "call_from_view", arguments: { tool, args } };
  const { content, isError } = await host.callServerTool(request, { signal, timeout: CALL_TIMEOUT_MS });
  const text = content[0]?.type === "text" ? content[0].text : "";
  return isError ? { ok: false, code: "unavailable", text } : JSON.parse(text);
});

addEventListener("click", followLink);
host.addEventListener("toolinput", ({ arguments: args }) => show({ args }));
host.addEventListener("toolresult", ({ isError, content: [first] }) =>
  show({ failure: isError && first?.type === "text" ? first.text : undefined }),
);
host.addEventListener("toolcancelled", () => show({ failure: "The call was cancelled." }));
host.addEventListener("hostcontextchanged", () => followHost(host.getHostContext()));
show({});
await host.connect();
followHost(host.getHostContext());
