import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { DataOf } from "./api.ts";

export type Setup = DataOf<"describe_setup">;

export const SetupContext = createContext<Setup | undefined>(undefined);

/** What the server offers. For screens only: a view in an MCP host's frame has none. */
export function useSetup(): Setup {
  return useContext(SetupContext)!;
}
