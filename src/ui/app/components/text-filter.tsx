import type { VNode } from "preact";
import { setParams, useRoute } from "../router.ts";
import { SearchField } from "./controls.tsx";

/** Its text is the address's `q`. Typing leaves no trail for Back. */
export function TextFilter({ label = "Filter", placeholder = label }: { label?: string; placeholder?: string }): VNode {
  const { q = "" } = useRoute().params;
  const onChange = (typed: string): void => setParams({ q: typed }, { replace: true });
  return <SearchField label={label} placeholder={placeholder} value={q} onChange={onChange} />;
}
