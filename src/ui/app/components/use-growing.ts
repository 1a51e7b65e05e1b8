import type { RefCallback } from "preact";
import { useCallback, useState } from "preact/hooks";

const BATCH = 60;

/**
 * For a long list of rows of any height: gives its start, and more whenever the element that gets `end` comes into view.
 * It starts over when `items` is another array.
 */
export function useGrowing<T>(items: T[], atLeast = 0): { shown: T[]; end: RefCallback<Element> } {
  const [grown, setGrown] = useState({ items, count: BATCH });
  const count = Math.max(grown.items === items ? grown.count : BATCH, atLeast);
  const end = useCallback<RefCallback<Element>>(
    (element) => {
      if (!element || count >= items.length) return;
      const observer = new IntersectionObserver(([entry]) => {
        if (entry!.isIntersecting) setGrown({ items, count: count + BATCH });
      });
      observer.observe(element);
      return () => observer.disconnect();
    },
    [items, count],
  );
  return { shown: items.slice(0, count), end };
}
