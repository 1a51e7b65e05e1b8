import { marked } from "marked";
import type { SpecDocument } from "../model/document.ts";
import { readHtml } from "./html/read-html.ts";

const FRONT_MATTER = /^---[ \t]*\r?\n(\w[^\n]*:.*?)\r?\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/s;

/** GitHub's dialect, by way of HTML, which a Markdown file may hold anyway. */
export function readMarkdown(text: string): SpecDocument {
  const [frontMatter = "", fields = ""] = FRONT_MATTER.exec(text) ?? [];
  const title = /^title:\s*["']?(.*?)["']?\s*$/im.exec(fields)?.[1];
  const html = marked.parse(text.slice(frontMatter.length), { async: false });
  return readHtml(html, { title, cover: fields.replace(/["']/g, "").split(/\r?\n/) });
}
