import type { VNode } from "preact";
import { SearchField, Select } from "../components/controls.tsx";
import { navigate, setParams, useRoute } from "../router.ts";
import { useDocuments } from "./documents.tsx";
import { numberIn } from "./links.ts";

interface QueryBarProps {
  label: string;
  /** The parameter that holds what is typed. */
  param: string;
  /** How many entries the list below has. */
  count: number;
  /** Where Enter leads. */
  opens?: string;
}

/** From 0. The address counts from 1. */
export function useSelected(count: number): number {
  return Math.min(numberIn(useRoute().params.n) ?? 1, count) - 1;
}

export function select(index: number): void {
  setParams({ n: index > 0 && index + 1, turned: undefined }, { replace: true });
}

/** Up and Down step through a list. @returns the entry that the key leads to */
export function stepByKey(event: KeyboardEvent, selected: number, count: number): number | undefined {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || count === 0) return undefined;
  event.preventDefault();
  const index = Math.max(0, Math.min(selected + step, count - 1));
  select(index);
  return index;
}

/** A field whose text is in the address, with a choice of document. Typing leaves no trail for Back. */
export function QueryBar({ label, param, count, opens }: QueryBarProps): VNode {
  const { params } = useRoute();
  const selected = useSelected(count);
  const { choices } = useDocuments(params.spec);
  const anew = { n: undefined, turned: undefined };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === "Enter" && opens) navigate(opens);
    stepByKey(event, selected, count);
  };
  return (
    <search class="toolbar">
      <SearchField
        label={label}
        value={params[param] ?? ""}
        onChange={(text) => setParams({ [param]: text, ...anew }, { replace: true })}
        onKeyDown={onKeyDown}
        takesFocus
      />
      <Select
        label="In"
        value={params.spec ?? ""}
        choices={[{ value: "", label: "All documents" }, ...choices]}
        onChange={(spec) => setParams({ spec, ...anew })}
      />
    </search>
  );
}
