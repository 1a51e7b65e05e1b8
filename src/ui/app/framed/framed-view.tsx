import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { ArgsOf } from "../api.ts";
import { CaptureView } from "../captures/capture-view.tsx";
import { Icon } from "../components/icon.tsx";
import { ErrorNote, Loading } from "../components/states.tsx";
import { href, useRoute } from "../router.ts";
import { PageView } from "../specs/page-view.tsx";
import { Screen as Reader } from "../specs/read-screen.tsx";

/** What the host has told of the call so far. */
export interface ToolCall {
  tool: string;
  args?: Record<string, unknown>;
  failure?: string;
}

/** A citation leads to the reader, from which one button leads back: a frame has no history. */
export function FramedView(toolCall: ToolCall): VNode {
  const { screen, params } = useRoute();
  const cameFrom = useRef(href(""));
  if (screen !== "read") cameFrom.current = href(screen, params);
  return (
    <>
      {screen === "read" && (
        <nav class="toolbar" aria-label="Back">
          <a class="button small" href={cameFrom.current}>
            <Icon name="left" /> Back
          </a>
        </nav>
      )}
      <main>{screen === "read" ? <Reader /> : <ToolView {...toolCall} />}</main>
    </>
  );
}

function ToolView({ tool, args, failure }: ToolCall): VNode {
  if (failure) return <ErrorNote message={failure} />;
  // They are the model's, in any form that the server accepts. It reads them again with each call of the view's.
  if (tool === "view_spec_page" && args?.spec) return <PageView {...(args as ArgsOf<"view_spec_page">)} />;
  if (args?.filepath) return <CaptureView {...args} filepath={String(args.filepath)} />;
  return <Loading />;
}
