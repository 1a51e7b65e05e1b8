import { Library } from "../library/library.ts";
import type { Settings } from "../model/settings.ts";
import { createStandards } from "../standards/index.ts";
import type { Audience } from "./audience.ts";
import { LongLived } from "./long-lived.ts";

/** What all calls share. A front end opens one, and closes it before it exits. */
export interface Runtime {
  settings: Settings;
  library: Library;
  longLived: LongLived;
}

export interface ProgressUpdate {
  /** From 0 to 1; it never falls. */
  share: number;
  message: string;
}

export interface Question {
  /** The same each time that this question is asked. */
  id: string;
  message: string;
  /** What to type, as in "PIN". Without it the question is one of yes or no. */
  field?: string;
}

/** Over MCP a question ends the call, which then runs again from its start with the answer at hand. */
export interface User {
  /** This is such a repeated call. */
  hasAnswered: boolean;
  /** What was typed ("" for a plain yes), or nothing if the user declined. */
  ask(question: Question, signal: AbortSignal): Promise<string | undefined>;
}

/** How the caller follows and stops one piece of work. */
export interface CallControl {
  signal: AbortSignal;
  progress: (update: ProgressUpdate) => void;
  /** The process ends with the call, so nothing can be left to finish in the background. */
  oneShot: boolean;
  /** An answer waits for indexing to finish. A server answers from what is indexed so far. */
  waitsForIndex: boolean;
  /** Present where someone can be asked: at a terminal, or through a client with elicitation. */
  user?: User;
  /** An agent, unless this says otherwise. */
  audience?: Audience;
}

/** All that a service may need for one call. */
export type Call = Runtime & CallControl;

export function openRuntime(settings: Settings): Runtime {
  return { settings, library: new Library(settings, createStandards(settings)), longLived: new LongLived() };
}

/** Stops indexing, and undoes what tools left running. */
export function closeRuntime({ library, longLived }: Runtime): Promise<void> {
  library.close();
  return longLived.close();
}
