import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCitation, formatPages } from "../../../model/citation.ts";
import type { SectionLink, SectionView, ShownSection } from "../../../services/section-view.ts";
import { CopyButton } from "../components/controls.tsx";
import { Icon } from "../components/icon.tsx";
import { Notes } from "../components/states.tsx";
import { Blocks } from "./blocks.tsx";
import { isPublished, placeHref } from "./links.ts";
import { MarkNote } from "./mark-note.tsx";
import { showMark } from "./show-mark.ts";
import { Text } from "./text.tsx";

const HEADINGS = ["h2", "h3", "h4", "h5", "h6"] as const;

/** A section's text, scrolled to its mark; or, after Back, to where it was left. */
export function SectionArticle({ view }: { view: SectionView }): VNode {
  const { above, sections, below, previous, next } = view;
  const scroller = useRef<HTMLElement>(null);
  const notes = [...view.readingProblems, ...view.notes];
  const wasClicked = useRef(false);
  const { place } = sections[0]!;
  const address = placeHref(place, { view: undefined });

  useLayoutEffect(() => {
    const pane = scroller.current!;
    if (history.state?.address === address) pane.scrollTop = history.state.scrollTop;
    else showMark(pane, pane.querySelector("mark"));
    // The link that was followed is gone, and the keyboard would start again from the top bar.
    if (wasClicked.current && document.activeElement === document.body) pane.focus({ preventScroll: true });
    wasClicked.current = false;
  }, [view]);
  const remember = (): void => history.replaceState({ address, scrollTop: scroller.current!.scrollTop }, "");
  const onClickCapture = (): void => {
    wasClicked.current = true;
    remember();
  };
  const focusable = { tabIndex: 0, onScrollEnd: remember, onClickCapture };

  return (
    <>
      <div class="spec-notes" {...(notes.length > 1 && { tabIndex: 0 })}>
        <Notes notes={notes} />
        <MarkNote outcome={view.outcome} where="in this section" />
      </div>
      <section ref={scroller} class="scrolls" aria-label="Text" {...focusable}>
        <article key={address} class="spec-text">
          {above.length > 0 && (
            <nav class="spec-path" aria-label="Sections around it">
              {above.map((link) => (
                <Link key={link.place.section} to={link} />
              ))}
            </nav>
          )}
          {sections.map((section) => (
            <section key={section.place.section}>
              <Heading section={section} />
              <Blocks section={section} />
            </section>
          ))}
          {below.length > 0 && (
            <nav class="spec-below" aria-label="Subsections">
              {below.map((link) => (
                <Link key={link.place.section} to={link} />
              ))}
            </nav>
          )}
          <nav class="spec-steps" aria-label="Previous and next">
            {previous && (
              <a rel="prev" href={placeHref(previous.place)}>
                <Icon name="left" />
                {previous.label}
              </a>
            )}
            {next && (
              <a rel="next" href={placeHref(next.place)}>
                {next.label}
                <Icon name="right" />
              </a>
            )}
          </nav>
        </article>
      </section>
    </>
  );
}

function Link({ to }: { to: SectionLink }): VNode {
  return <a href={placeHref(to.place)}>{to.label}</a>;
}

function Heading({ section: { place, depth, heading, citation } }: { section: ShownSection }): VNode {
  const Level = HEADINGS[depth] ?? "h6";
  const cited = formatCitation(citation);
  return (
    <header>
      <Level>
        <a href={placeHref(place)}>
          <Text runs={heading} />
        </a>
      </Level>
      {citation.page > 0 && (
        <a class="small" href={placeHref(place, { view: "page" })} title="Show the printed page">
          {formatPages(citation)}
        </a>
      )}
      {isPublished(citation) && (
        <a class="small" href={citation.link} target="_blank" rel="noreferrer" title="Open the publisher's text">
          Source
        </a>
      )}
      <CopyButton text={cited} label={`Copy “${cited}”`} iconOnly />
    </header>
  );
}
