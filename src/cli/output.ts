/** Where answers go: plain into a pipe or file, and laid out on a terminal, whose code loads only then. */
import { once } from "node:events";
import type { Command } from "commander";
import type { Rows } from "../tools/tool.ts";
import type { Layout } from "./screen/layout.ts";
import type { Marks } from "./screen/marks.ts";
import type { Pager } from "./screen/pager.ts";
import { printable } from "./terminal.ts";

/** How JSON ends whose last field is a list. */
const LIST_END = "\n  ]\n}";

export async function layoutFor(stream: NodeJS.WriteStream): Promise<Layout> {
  return stream.isTTY ? (await import("./screen/layout.ts")).screenLayout(stream) : printable;
}

export async function printAnswer(command: Command, text: string, data: unknown): Promise<void> {
  await new Output(command).end(text, { data });
}

export async function printError(text: string): Promise<void> {
  console.error((await layoutFor(process.stderr))(text));
}

/** JSON leaves DEL and the C1 controls as they are, and some terminals obey those. */
export function jsonText(data: unknown, indent?: number): string {
  return JSON.stringify(data, null, indent).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

/** One answer, which may begin with the rows of a long list. */
export class Output {
  /** JSON and exports are for programs, even on a terminal. */
  readonly isLaidOut: boolean;
  private readonly isJson: boolean;
  private readonly isExport: boolean;
  private readonly mayPage: boolean;
  private pager: Pager | undefined;
  private hasBegun = false;
  private listField: string | undefined;

  /** @param onQuit the user has left the pager, and wants no more */
  constructor(
    command: Command,
    private readonly onQuit?: () => void,
  ) {
    const { json = false, pager } = { ...command.optsWithGlobals(), ...command.opts() };
    this.isJson = json;
    this.isExport = command.getOptionValueSource("format") === "cli";
    this.isLaidOut = process.stdout.isTTY === true && !this.isJson && !this.isExport;
    this.mayPage = process.stdout.isTTY === true && pager !== false;
  }

  readonly printRows = async ({ field, items, text }: Rows): Promise<void> => {
    const isFirst = this.listField === undefined;
    this.listField = field;
    if (!this.isJson) return this.write(`${(await this.layout())(text(), { data: items })}\n`);
    const list = jsonText({ [field]: items }, 2);
    await this.write(
      isFirst ? list.slice(0, -LIST_END.length) : `,${list.slice(list.indexOf("[") + 1, -LIST_END.length)}`,
    );
  };

  /** Prints the answer, or what is left of it, and waits until the user has read it. */
  async end(text: string, marks: Marks): Promise<void> {
    const { listField } = this;
    if (this.isJson)
      await this.write(`${listField ? restOfJson(marks.data as object, listField) : jsonText(marks.data, 2)}\n`);
    else if (!listField || (text && !this.isExport)) await this.write(`${(await this.layout())(text, marks)}\n`);
    await this.pager?.close();
  }

  async fail(error: string, code: string): Promise<void> {
    if (this.isJson) return this.end(error, { data: { error, code } });
    await this.pager?.close();
    await printError(error);
  }

  private async layout(): Promise<Layout> {
    return this.isLaidOut ? layoutFor(process.stdout) : printable;
  }

  private async write(text: string): Promise<void> {
    if (!this.hasBegun && this.mayPage) this.pager = (await import("./screen/pager.ts")).pagerFor(text, this.onQuit);
    this.hasBegun = true;
    if (this.pager) await this.pager.write(text);
    else if (!process.stdout.write(text)) await once(process.stdout, "drain");
  }
}

/** What follows a list that has been printed. */
function restOfJson(data: object, listField: string): string {
  return `\n  ],${jsonText({ ...data, [listField]: undefined }, 2).slice(1)}`;
}
