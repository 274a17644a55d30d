// Keeps the last presses of a round from being taken as a vote.

import type { Clock } from "../ui/clock";

/** The time that a player needs to notice that the round is over. */
const NOTICE_MS = 900;
/** Presses closer together than this are still meant for the game. */
const STILL_MS = 250;
/** Whoever still taps after this has seen the ballot, and means to vote. */
const LONGEST_MS = 2000;

/** Owns a wait that begins at `start`, and that each press extends up to a limit. */
export class PressGuard {
  hasEnded = false;
  private endsAt = 0;
  private startedAt = 0;

  constructor(
    private readonly clock: Clock,
    private readonly onEnd: () => void,
  ) {}

  start(): void {
    this.hasEnded = false;
    this.startedAt = this.clock.now();
    this.extend(NOTICE_MS);
  }

  pressed(): void {
    if (!this.hasEnded) this.extend(STILL_MS);
  }

  private extend(ms: number): void {
    const now = this.clock.now();
    const endsAt = Math.min(now + ms, this.startedAt + LONGEST_MS);
    if (endsAt <= this.endsAt) return;
    this.endsAt = endsAt;
    this.clock.after(endsAt - now, () => {
      if (endsAt !== this.endsAt) return;
      this.hasEnded = true;
      this.onEnd();
    });
  }
}
