/** Cuts a text into runs that a screen shows as they are: raised, struck, linked or marked. */
import { stylesIn, type TextStyle } from "../../model/marks.ts";
import type { TextRange } from "./letters.ts";

export interface Run<Link = never> {
  text: string;
  style?: TextStyle;
  link?: Link;
  isMarked?: boolean;
}

/** @param marks and `links` count from the start of `text`, and may reach beyond it */
export function runsOf<Link = never>(
  text: string,
  marks: TextRange[],
  links: (TextRange & { link: Link })[] = [],
): Run<Link>[] {
  const styles = stylesIn(text);
  const ranges = [...marks, ...links, ...styles, ...styles.map(({ inner }) => inner)];
  const cuts = [...new Set([0, ...ranges.flatMap(({ start, end }) => [start, end])])]
    .filter((cut) => cut >= 0 && cut < text.length)
    .sort((a, b) => a - b);
  return cuts.flatMap((cut, index) => {
    const holds = ({ start, end }: TextRange): boolean => start <= cut && cut < end;
    const around = styles.filter(holds);
    if (around.some(({ inner }) => !holds(inner))) return [];
    const [style, link] = [around[0]?.style, links.find(holds)?.link];
    return {
      text: text.slice(cut, cuts[index + 1]),
      ...(style && { style }),
      ...(link && { link }),
      ...(marks.some(holds) && { isMarked: true }),
    };
  });
}
