// Counts, durations and games, in plain words.

import type { Status } from "../connection/owner-messages";

/** As in "1 round" and "1,200 rounds". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(seconds: number): string {
  return seconds < 99.5 ? `${Math.round(seconds)}\u00a0s` : `${Math.round(seconds / 60)}\u00a0min`;
}

/** The record also has games that the wall no longer does. */
export function titleOf(status: Status, name: string): string {
  return status.games.find(({ game }) => game === name)?.title ?? name;
}
