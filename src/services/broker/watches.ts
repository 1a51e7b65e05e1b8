/** Subscriptions that last for as long as someone keeps asking about them. */
import type { Publication } from "../../broker/client.ts";
import { type Gap, Listener, type Subscription } from "../../broker/listen.ts";
import { SpecwireError } from "../../model/errors.ts";
import { TopicTree } from "../../protocols/mqtt/topic-tree.ts";
import type { Call } from "../runtime.ts";
import { Histories } from "./histories.ts";
import { topicMessageOf } from "./messages.ts";
import { checkFilter, resolveTarget, type Target } from "./targets.ts";

export const IDLE_MS = 30_000;
export const MAX_WATCHES = 4;
/** A page asks every second, so a watch that has not been asked about for this long can give way to another. */
const UNSEEN_MS = 3000;

export interface WatchRequest extends Target {
  filter: string;
}

export class TopicWatch {
  readonly tree = new TopicTree();
  readonly histories = new Histories();
  /** In seconds since 1970. */
  readonly startedAt = Date.now() / 1000;
  readonly listener: Promise<Listener>;
  messageCount = 0;
  latestGap: Gap | undefined = undefined;
  askedAt = 0;
  private readonly ending = new AbortController();
  private idle: NodeJS.Timeout | undefined = undefined;

  constructor(
    target: Pick<Subscription, "broker" | "version" | "filter">,
    private readonly onEnd: () => void,
  ) {
    const onMessage = (message: Publication): void => this.hear(message);
    const onGap = (gap: Gap): void => {
      this.latestGap = gap;
    };
    // At a higher QoS, brokers drop what exceeds a queue of about a thousand.
    this.listener = Listener.start({ ...target, qos: 0, onMessage, onGap }, this.ending.signal);
    this.listener.catch(() => this.end());
  }

  keepUp(): void {
    this.askedAt = Date.now();
    clearTimeout(this.idle);
    this.idle = setTimeout(() => this.end(), IDLE_MS);
  }

  async end(): Promise<void> {
    if (this.ending.signal.aborted) return;
    this.ending.abort();
    clearTimeout(this.idle);
    this.onEnd();
    const listener = await this.listener.catch(() => undefined);
    await listener?.close();
  }

  private hear(message: Publication): void {
    this.messageCount++;
    this.tree.add(topicMessageOf(message));
    this.histories.add(message);
  }
}

class Watches {
  readonly byTarget = new Map<string, TopicWatch>();

  makeRoom(): void {
    if (this.byTarget.size < MAX_WATCHES) return;
    const [stalest] = [...this.byTarget.values()].sort((a, b) => a.askedAt - b.askedAt);
    if (Date.now() - stalest!.askedAt >= UNSEEN_MS) return void stalest!.end();
    const problem = `${MAX_WATCHES} other subscriptions are being watched.`;
    throw new SpecwireError("unavailable", problem, "Close the page of one, and try again.");
  }

  async close(): Promise<void> {
    await Promise.all([...this.byTarget.values()].map((watch) => watch.end()));
  }
}

/** All who ask about one broker and filter share a watch. It may still be connecting. */
export function watchFor(request: WatchRequest, { settings, longLived }: Call): TopicWatch {
  const target = { ...resolveTarget(request, settings), filter: request.filter };
  checkFilter(target.filter, settings);
  const watches = longLived.get(Watches);
  const key = JSON.stringify([target.broker.name, target.version, target.filter]);
  if (!watches.byTarget.has(key)) {
    watches.makeRoom();
    watches.byTarget.set(key, new TopicWatch(target, () => watches.byTarget.delete(key)));
  }
  const watch = watches.byTarget.get(key)!;
  watch.keepUp();
  return watch;
}
