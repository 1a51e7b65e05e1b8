/** HTML in which text stays text. */

export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | Content[];

function escaped(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (Array.isArray(content)) return content.map(escaped).join("");
  return content === false || content === undefined
    ? ""
    : String(content).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Whatever is put into it is text, unless it is itself made by this. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part + escaped(values[index])).join(""));
}
