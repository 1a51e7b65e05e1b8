import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { SearchField, Select } from "../components/controls.tsx";
import { navigate, setParams, useRoute } from "../router.ts";
import type { Calling } from "../use-call.ts";
import { LibraryNote, useDocuments } from "./documents.tsx";
import { numberIn } from "./links.ts";

interface QueryBarProps {
  label: string;
  /** The parameter that holds what is typed. */
  param: string;
  /** The call that gives the list below. */
  answer: Calling<unknown>;
  /** How many entries that has. */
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
export function QueryBar({ label, param, answer, count, opens }: QueryBarProps): VNode {
  const { params } = useRoute();
  const selected = useSelected(count);
  // A list in which someone has chosen an entry must not change under them.
  const listing = useDocuments({ chosen: params.spec, onIndexed: params.n ? undefined : answer.reload });
  // Enter is often quicker than the answer, and must not open an entry of the last one.
  const [isOpening, setOpening] = useState(false);
  useLayoutEffect(() => {
    if (!isOpening || answer.loading) return;
    setOpening(false);
    if (opens) navigate(opens);
  }, [isOpening, answer.loading]);
  const anew = { n: undefined, turned: undefined };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    setOpening(event.key === "Enter");
    stepByKey(event, selected, count);
  };
  return (
    <>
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
          choices={[{ value: "", label: "All documents" }, ...listing.choices]}
          onChange={(spec) => setParams({ spec, ...anew })}
        />
      </search>
      <LibraryNote listing={listing} />
    </>
  );
}
