// Draws the newest state first, and fits other work, such as AR tracking, between states.
//
// A page has one thread. Whatever runs when a state arrives delays the picture, and whatever runs
// when a finger lands may make it miss a tick. So other work comes in short stages, one to a task,
// and a stage starts only if, going by its earlier runs, it will end before the next state is due.

import type { Clock } from "../ui/clock";

/** How late a state may be, as a share of the period, before its tick is taken to have sent none. */
const LATE_SHARE = 0.25;
/** An estimate rises to a slower run at once, and falls towards a faster one by this share. */
const RECOVERY_SHARE = 0.25;
/** A stage that fits no gap is timed afresh this often, so one slow run cannot block it for ever. */
const RETRY_MS = 1000;
/** Such a stage is retried only while this share of the period is left, to do the least harm. */
const RETRY_ROOM_SHARE = 0.25;
/** A state that is handled this soon after a stage is assumed to have been delayed by it. */
const HELD_UP_MS = 1;

interface Stage {
  work: () => void;
  since: number;
  retryMs: number;
}

/** Owns the state that is waiting to be drawn, the deferred stages, and how long each takes. */
export class Scheduler<State> {
  /** The time expected between states. */
  periodMs = Number.POSITIVE_INFINITY;
  /** What "draw" and each named stage are expected to take, in milliseconds. */
  readonly timings = new Map<string, number>();

  private undrawn: State | undefined;
  private arrivedAt: number | undefined;
  private readonly stages = new Map<string, Stage>();
  private lastStage = { start: 0, end: Number.NEGATIVE_INFINITY };
  private wakeAt = Number.POSITIVE_INFINITY;
  private alarm = 0;

  constructor(
    private readonly draw: (state: State) => void,
    private readonly clock: Clock,
  ) {}

  /** Takes a state that has just arrived. An older one that was still waiting is dropped. */
  present(state: State): void {
    this.undrawn = state;
    // A state handled just after a stage arrived during it. Assume that it came at the start, or
    // every later state would be expected too late, and be delayed by a stage in turn.
    const now = this.clock.now();
    this.arrivedAt = now - this.lastStage.end <= HELD_UP_MS ? this.lastStage.start : now;
    this.wake(0);
  }

  /** Forgets a state that is still waiting. After a `hello` it may be of the wrong size. */
  discard(): void {
    this.undrawn = undefined;
  }

  /** Runs `work` when there is room, in place of any waiting stage of that name. */
  defer(name: string, work: () => void, retryMs = RETRY_MS): void {
    const since = this.stages.get(name)?.since ?? this.clock.now();
    this.stages.set(name, { work, since, retryMs });
    this.wake(0);
  }

  private wake(ms: number): void {
    const at = this.clock.now() + ms;
    if (at >= this.wakeAt) return;
    this.wakeAt = at;
    const alarm = ++this.alarm;
    this.clock.after(ms, () => {
      if (alarm !== this.alarm) return;
      this.wakeAt = Number.POSITIVE_INFINITY;
      this.step();
    });
  }

  private step(): void {
    const state = this.undrawn;
    if (state !== undefined) {
      this.undrawn = undefined;
      this.run("draw", () => this.draw(state));
      return;
    }
    const { roomMs, nextGapMs } = this.gap();
    for (const [name, { work, since, retryMs }] of this.stages) {
      const isOverdue = this.clock.now() - since > retryMs + this.periodMs;
      if (isOverdue && roomMs > this.periodMs * RETRY_ROOM_SHARE) this.timings.delete(name);
      if (roomMs > 0 && (this.timings.get(name) ?? 0) <= roomMs) {
        this.stages.delete(name);
        const start = this.clock.now();
        this.run(name, work);
        this.lastStage = { start, end: this.clock.now() };
        return;
      }
    }
    if (this.stages.size) this.wake(nextGapMs);
  }

  /** The time until the next state is due, and the time until the next gap if no state comes. */
  private gap(): { roomMs: number; nextGapMs: number } {
    if (this.arrivedAt === undefined) return { roomMs: Number.POSITIVE_INFINITY, nextGapMs: 0 };
    const elapsed = this.clock.now() - this.arrivedAt;
    const phase = elapsed % this.periodMs;
    const late = this.periodMs * LATE_SHARE;
    if (elapsed >= this.periodMs && phase < late) {
      return { roomMs: 0, nextGapMs: Math.max(1, late - phase) };
    }
    return { roomMs: this.periodMs - phase, nextGapMs: this.periodMs - phase + late };
  }

  private run(name: string, work: () => void): void {
    const start = this.clock.now();
    try {
      work();
    } finally {
      const took = this.clock.now() - start;
      const before = this.timings.get(name) ?? took;
      this.timings.set(name, Math.max(took, before + (took - before) * RECOVERY_SHARE));
      if (this.stages.size) this.wake(0);
    }
  }
}
