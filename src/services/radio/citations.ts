/** The clauses that a device's values and commands are decoded by, as the user's library has them. */
import { formatReference, type Reference } from "../../protocols/reference.ts";
import type { Call, Runtime } from "../runtime.ts";

export type Cite = (reference: Reference | undefined) => string | undefined;

/** The device has answered, so neither indexing nor trouble with the library may hold that back. */
export async function citing(references: (Reference | undefined)[], runtime: Runtime): Promise<Cite> {
  const wanted = references.filter((reference) => reference !== undefined);
  if (wanted.length === 0) return () => undefined;
  const { Clauses } = await import("../clauses.ts");
  const signal = new AbortController().signal;
  const call: Call = { ...runtime, signal, progress: () => {}, oneShot: false, waitsForIndex: false };
  const lookUp = async (): Promise<Map<string, string>> => {
    const clauses = await Clauses.for(call, wanted);
    return new Map(wanted.map((reference) => [formatReference(reference), clauses.of(reference).text]));
  };
  // Caught here, since a tool that meets a damaged index is run again, and would write again.
  const texts = await runtime.library.healing(lookUp).catch(() => undefined);
  return (reference) => reference && (texts?.get(formatReference(reference)) ?? formatReference(reference));
}

export async function cite(reference: Reference | undefined, runtime: Runtime): Promise<string | undefined> {
  return (await citing([reference], runtime))(reference);
}
