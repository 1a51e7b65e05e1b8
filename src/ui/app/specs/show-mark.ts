/** In CSS pixels: the least room around a mark. */
const MARGIN = 32;

/**
 * Scrolls a pane to its start, and on to the mark if that is not in view there. What is taller than the pane shows its
 * beginning. `scrollIntoView` would move a host's page too.
 */
export function showMark(pane: Element, mark: Element | null): void {
  pane.scrollTop = 0;
  if (!mark) return;
  const [frame, box] = [pane.getBoundingClientRect(), mark.getBoundingClientRect()];
  const across = box.left - frame.left - Math.max(MARGIN, (frame.width - box.width) / 2);
  const down = box.top - frame.top - Math.max(MARGIN, (frame.height - box.height) / 3);
  // Room for the lines that follow, since a mark in running text is known only by its first.
  pane.scrollBy(across, box.bottom + 3 * MARGIN < frame.bottom ? 0 : down);
}
