import { Marked } from "marked";
import type { SpecDocument } from "../model/document.ts";
import { SpecwireError } from "../model/errors.ts";
import { readHtml } from "./html/read-html.ts";

const FRONT_MATTER = /^---[ \t]*\n(\w[^\n]*:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)/s;

const TAGS = `a abbr b big blockquote br caption center code col colgroup dd del details div dl dt em figcaption figure font
  h[1-6] hr i img ins kbd li mark ol p picture pre q s samp script section small source span strong style sub summary sup
  svg table tbody td tfoot th thead tr tt u ul var`;
const NOT_A_TAG = new RegExp(String.raw`<(?!!|/?(?:${TAGS.split(/\s+/).join("|")})[\s/>])`, "gi");

/** In "AT+VGS=<gain>" the brackets hold a placeholder, which a browser would drop as an unknown tag. */
const parser = new Marked({ renderer: { html: ({ text }) => text.replace(NOT_A_TAG, "&lt;") } });

/** GitHub's dialect, by way of HTML, which a Markdown file may hold anyway. */
export function readMarkdown(source: string): SpecDocument {
  const text = source.replace(/\r\n?/g, "\n");
  const [frontMatter = "", fields = ""] = FRONT_MATTER.exec(text) ?? [];
  const title = /^title:\s*["']?(.*?)["']?\s*$/im.exec(fields)?.[1];
  return readHtml(toHtml(text.slice(frontMatter.length)), { title, cover: fields.replace(/["']/g, "").split("\n") });
}

function toHtml(markdown: string): string {
  try {
    return parser.parse(markdown, { async: false });
  } catch (cause) {
    if (!(cause instanceof RangeError)) throw cause;
    throw new SpecwireError("unreadable", "Its lists or quotes are nested too deeply.", "Flatten them.", { cause });
  }
}
