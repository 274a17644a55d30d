// Where in a clip its viewer is, and what is to be seen and heard there.

import type { Clock } from "../ui/clock";

type Timed = readonly [seconds: number, ...unknown[]];

/** Owns a position in seconds, which follows the clock while it plays, and stops at the end. */
export class Playhead {
  private from = 0;
  private startedAt: number | undefined;

  constructor(
    readonly length: number,
    private readonly clock: Pick<Clock, "now">,
  ) {}

  get seconds(): number {
    const playedMs = this.startedAt === undefined ? 0 : this.clock.now() - this.startedAt;
    return Math.min(this.length, this.from + playedMs / 1000);
  }

  get isPlaying(): boolean {
    return this.startedAt !== undefined && this.seconds < this.length;
  }

  /** Plays on from here, or from the start if the clip has ended. */
  play(): void {
    this.from = this.seconds < this.length ? this.seconds : 0;
    this.startedAt = this.clock.now();
  }

  pause(): void {
    this.seek(this.seconds);
  }

  /** Moves to this time, and pauses. */
  seek(seconds: number): void {
    this.from = Math.max(0, seconds);
    this.startedAt = undefined;
  }
}

/** The last item that has begun by this time, or else the first item. */
export function latest<Item extends Timed>(items: Item[], seconds: number): Item | undefined {
  return items[Math.max(0, countBefore(items, (at) => at <= seconds) - 1)];
}

/** The items for which since <= time < until. */
export function during<Item extends Timed>(items: Item[], since: number, until: number): Item[] {
  const [first, last] = [since, until].map((edge) => countBefore(items, (at) => at < edge));
  return items.slice(first, last);
}

/** The items for which since < time <= until. */
export function after<Item extends Timed>(items: Item[], since: number, until: number): Item[] {
  const [first, last] = [since, until].map((edge) => countBefore(items, (at) => at <= edge));
  return items.slice(first, last);
}

/** As in 1:05. */
export function clockTime(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;
}

function countBefore(items: Timed[], isBefore: (seconds: number) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore((items[middle] as Timed)[0])) low = middle + 1;
    else high = middle;
  }
  return low;
}
