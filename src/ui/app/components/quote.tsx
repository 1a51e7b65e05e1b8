import type { VNode } from "preact";
import { cellsOfQuote } from "../../../tools/wire/packet-text.ts";

export function Quote({ text }: { text: string }): VNode {
  return (
    <blockquote class="quote">
      {cellsOfQuote(text)?.map((cell, index) => <span key={index}>{cell}</span>) ?? text}
    </blockquote>
  );
}
