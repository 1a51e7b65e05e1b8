import { useEffect, useState } from "preact/hooks";
import { joined } from "../../../services/wording.ts";
import { useRoute } from "../router.ts";

/** A filter can take a pass over the capture, so none begins in the middle of a word. */
const TYPING_MS = 150;

/** The chosen connection, these terms and the typed ones, as the tools take them. */
export function useFilter(...terms: (string | false | undefined)[]): string {
  const { conn, q } = useRoute().params;
  const [typed, setTyped] = useState(q);
  useEffect(() => {
    const timer = setTimeout(() => setTyped(q), TYPING_MS);
    return () => clearTimeout(timer);
  }, [q]);
  return joined([conn && `conn:${conn}`, ...terms, typed], " ");
}
