import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../../model/errors.ts";
import { call, type DataOf } from "../api.ts";
import { upload } from "../server.ts";

type Added = DataOf<"add_document">;

interface Addition {
  name: string;
  state: keyof typeof BADGES;
  detail?: string;
}

export interface Additions {
  all: Addition[];
  addFiles(files: File[]): void;
  addExamples(): void;
}

const BADGES = { Reading: "info", Added: "success", "Already there": "", "Not added": "danger" };

export function useAdditions(onAdded: () => void): Additions {
  const [all, setAll] = useState<Addition[]>([]);
  const queue = useRef(Promise.resolve());

  // One at a time: each is read in a thread of its own before it is added.
  const add = (name: string, work: () => Promise<Added[]>): void => {
    const waiting: Addition = { name, state: "Reading" };
    setAll((earlier) => [...earlier, waiting]);
    queue.current = queue.current.then(async () => {
      const outcome = await work().then(describe, (error) => ({
        state: "Not added" as const,
        detail: messageOf(error),
      }));
      setAll((earlier) => earlier.map((each) => (each === waiting ? { name, ...outcome } : each)));
      onAdded();
    });
  };

  return {
    all,
    addFiles(files) {
      for (const file of files) add(file.name, async () => [await call("add_document", { path: await upload(file) })]);
    },
    addExamples: () => add("The examples", async () => (await call("add_example_documents", {})).added),
  };
}

function describe(added: Added[]): Omit<Addition, "name"> {
  return {
    state: added.every(({ known }) => known) ? "Already there" : "Added",
    detail: added.map(({ name }) => name).join(" and "),
  };
}

export function AdditionList({ additions }: { additions: Additions }): VNode {
  return (
    <ul class="library-additions" aria-live="polite">
      {additions.all.map(({ name, state, detail }, index) => (
        <li key={index}>
          <span class={`badge ${BADGES[state]}`}>{state}</span>
          <p>
            <strong>{name}</strong> <span class="muted">{detail?.replace(`${name} was not added. `, "")}</span>
          </p>
        </li>
      ))}
    </ul>
  );
}
