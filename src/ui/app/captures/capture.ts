/** What all parts of the capture view share, and the places within it. */
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { ArgsOf, DataOf } from "../api.ts";
import { hrefWith, type Params } from "../router.ts";

/** A file, and what is needed to decode it. */
export type Source = ArgsOf<"analyze_capture">;
export type Report = DataOf<"analyze_capture">;
export type Packet = DataOf<"get_capture_packets">["packets"][number];

export const CaptureContext = createContext<{ source: Source; report: Report } | undefined>(undefined);

export function useCapture(): { source: Source; report: Report } {
  return useContext(CaptureContext)!;
}

/** Opens the frame beside the present tab. */
export function frameHref(frame: number): string {
  return hrefWith({ frame, part: undefined });
}

/** Each tab reads a filter in its own way, so none is carried over. The connection is. */
export function tabHref(tab: string, params: Params = {}): string {
  return hrefWith({ tab, q: undefined, ...params });
}

/** A parameter as a whole number, if it is one. */
export function wholeNumber(text: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(text ?? "") ? Number(text) : undefined;
}

export function grouped(count: number): string {
  return count.toLocaleString("en");
}
