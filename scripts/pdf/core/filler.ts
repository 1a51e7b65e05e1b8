import type { Block } from "../blocks.ts";
import { list, type Paragraph, paragraph, type Table, table } from "../elements.ts";
import { type CoreEntry, partLabel } from "./structure.ts";

/** The first sentence of a section's filler, by which a test knows that text landed in the right section. */
export function openingSentence(section: CoreEntry): string {
  const place = section.number.startsWith("Appendix") ? section.number : `Section ${section.number}`;
  return `This text belongs to ${partLabel(section)}, ${place}.`;
}

const SLOTS: Record<string, string[]> = {
  actor: "Controller,Host,Central,Peripheral,initiator,responder,client,server,receiver,peer device".split(","),
  level: "shall,shall,shall,shall not,should,should not,may,may".split(","),
  verb: "send,discard,store,verify,report,ignore,update,acknowledge,restart,reject,queue,select,release".split(","),
  noun: "field,parameter,timer,packet,state,counter,request,response,interval,flag,window,offset,buffer".split(","),
  done: "received,enabled,changed,negotiated,cleared,acknowledged,cancelled,completed,scheduled".split(","),
  quality: "pending,current,previous,local,remote,reserved,first,last,optional,shortest,next".split(","),
  unit: "octets,slots,milliseconds,microseconds,events,attempts".split(","),
  when: "If,When,Once,After,Until".split(","),
};

const SENTENCES = [
  "The {actor} {level} {verb} the {topic} {noun} when the {quality} {noun} has been {done}.",
  "{when} the {topic} {noun} is {done}, the {actor} {level} {verb} the {quality} {noun} within {count} {unit}.",
  "The {topic} {noun} {level} be set to {hex}, unless the {actor} has {done} the {noun}.",
  "Any {actor} that supports {topic} {level} {verb} each {quality} {noun} before the {noun} is {done}.",
  "The {quality} {noun} identifies the {topic} {noun} that the {actor} has {done}.",
  "For {topic}, the {noun} is measured in {unit} from the start of the {quality} {noun}.",
  "It is up to the {actor} whether to {verb} any {topic} {noun} that was not {done} in time.",
  "No more than {count} {unit} separate the {topic} {noun} from the {quality} {noun}.",
  "Where both sides have {done} the {noun}, the {actor} {level} {verb} it and continue with {topic}.",
  "A value of {hex} means that the {topic} {noun} is {done}.",
];
const PHRASES = ["The {quality} {topic} {noun} is {done}.", "The {actor} {level} {verb} the {noun}."];
const NOT_A_TOPIC = /^(the|and|for|with|from|this|over|not|longer|used)$/i;

/** Meaningless text about a section's title. Its seed is the section, so it is the same in a partial document. */
export class Filler {
  readonly #topics: string[];
  #state = 0;

  constructor(section: CoreEntry) {
    const words = (section.name.match(/[A-Za-z][\w/-]{2,}/g) ?? []).filter((word) => !NOT_A_TOPIC.test(word));
    this.#topics = words.length > 0 ? words : ["link"];
    for (const char of openingSentence(section)) this.#state = Math.imul(this.#state, 31) + char.charCodeAt(0);
  }

  block(tableNumber: string): Block {
    const roll = this.#between(1, 100);
    if (roll <= 9) return this.#table(tableNumber);
    if (roll <= 18) return list(...this.#several(2, 5, () => this.#expand(this.#pick(PHRASES))));
    return this.paragraph(3);
  }

  paragraph(maxSentences: number): Paragraph {
    return paragraph(this.#several(1, maxSentences, () => this.#expand(this.#pick(SENTENCES))).join(" "));
  }

  #table(number: string): Table {
    const row = (): string[] => ["{hex}", "{quality} {noun}", this.#pick(SENTENCES)].map((cell) => this.#expand(cell));
    return table({
      widths: [1, 2, 6],
      header: ["Value", "Name", "Description"],
      rows: this.#several(2, 9, row),
      caption: this.#expand(`Table ${number}: Values of the {topic} {noun}`),
    });
  }

  #expand(template: string): string {
    return template.replace(/\{(\w+)\}/g, (_, slot: string) => {
      if (slot === "topic") return this.#pick(this.#topics);
      if (slot === "count") return String(this.#between(2, 64));
      if (slot === "hex") return `0x${this.#between(0, 255).toString(16).toUpperCase().padStart(2, "0")}`;
      return this.#pick(SLOTS[slot]!);
    });
  }

  #several<T>(min: number, max: number, make: () => T): T[] {
    return Array.from({ length: this.#between(min, max) }, make);
  }

  #pick(choices: string[]): string {
    return choices[this.#between(0, choices.length - 1)]!;
  }

  #between(min: number, max: number): number {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return min + Math.floor((this.#state / 2 ** 32) * (max - min + 1));
  }
}
