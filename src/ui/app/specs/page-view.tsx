import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ArgsOf } from "../api.ts";
import { CitationLink } from "../components/citation-link.tsx";
import { Notes } from "../components/states.tsx";
import { PageFrame } from "./page-frame.tsx";

/** What view_spec_page shows, with the pages around it. It fills the height that its parent gives it. */
export function PageView({ spec, page, figure, highlight }: ArgsOf<"view_spec_page">): VNode {
  const asked = JSON.stringify([spec, page, figure]);
  const [turned, setTurned] = useState<{ asked: string; spec: string; page: number }>();
  const isTurned = turned?.asked === asked;
  // An agent may have sent the page as text.
  const query = isTurned ? { spec: turned.spec, page: turned.page } : { spec, page: Number(page) || undefined, figure };
  return (
    <PageFrame
      query={{ ...query, highlight }}
      onTurn={(next, file) => setTurned({ asked, spec: file, page: next })}
      title={(picture) => picture && <CitationLink citation={picture.citation} />}
      notes={(picture) => (
        <>
          <Notes notes={picture?.citation.readingProblems} />
          {picture && !isTurned && <Notes tone="info" notes={[...picture.notes, ...picture.conditions]} />}
        </>
      )}
    />
  );
}
