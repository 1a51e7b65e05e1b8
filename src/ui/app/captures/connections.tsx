import type { ComponentChildren, VNode } from "preact";
import type { ConnectionSummary } from "../../../captures/summary.ts";
import { peerText } from "../../../tools/wire/analysis-text.ts";
import { linkParts } from "../../../tools/wire/link-text.ts";
import { Empty } from "../components/states.tsx";
import { useGrowing } from "../components/use-growing.ts";
import { grouped, tabHref, useCapture } from "./capture.ts";
import { FrameLinks, Scroller } from "./parts.tsx";

export function Connections(): VNode {
  const { connections, connectionCount, peers } = useCapture().report;
  const { shown, end } = useGrowing(peers);
  const leftOut = connectionCount - connections.length;
  return (
    <Scroller>
      <div class="sheet stack capture-sheet">
        {connectionCount === 0 && <Empty title="The capture holds no connection" />}
        {connections.map((connection) => (
          <ConnectionCard key={connection.id} {...connection} />
        ))}
        {leftOut > 0 && (
          <p class="muted">
            {grouped(leftOut)} more are not listed. Among the packets, the filter <code>conn:N</code> shows any.
          </p>
        )}
        {peers.length > 0 && (
          <section class="capture-limits">
            <h3>Peers</h3>
            <ul>
              {shown.map((peer) => (
                <li key={peer.address}>{peerText(peer)}</li>
              ))}
            </ul>
            <div ref={end} />
          </section>
        )}
      </div>
    </Scroller>
  );
}

function ConnectionCard({ id, label, firstFrame, lastFrame, story, link }: ConnectionSummary): VNode {
  const parts = [["Course", story] as const, ...(link ? linkParts(link, "full") : [])];
  return (
    <article class="card capture-connection">
      <h3>
        {id}. {label}
      </h3>
      <div class="row small">
        <span class="muted">
          frames <FrameLinks frames={[firstFrame]} /> to <FrameLinks frames={[lastFrame]} />
        </span>
        {["Packets", "Sequence", "Plots"].map((tab) => (
          <a key={tab} href={tabHref(tab.toLowerCase(), { conn: id, protocol: undefined })}>
            {tab}
          </a>
        ))}
      </div>
      <dl>
        {parts.map(([title, texts]) => (
          <div key={title}>
            <dt class="muted">{title}</dt>
            <dd>
              {texts.map((text, index) => (
                <p key={index}>{withFrameLinks(text)}</p>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </article>
  );
}

function withFrameLinks(text: string): ComponentChildren {
  return text
    .split(/(?<=\bframe )(\d+)/)
    .map((part, index) => (index % 2 === 0 ? part : <FrameLinks key={index} frames={[Number(part)]} />));
}
