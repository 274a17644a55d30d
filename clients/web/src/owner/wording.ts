// Counts, durations and games, in plain words.

import { state } from "./store";

/** As in "1 round" and "1,200 rounds". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function duration(seconds: number): string {
  return seconds < 99.5 ? `${Math.round(seconds)}\u00a0s` : `${Math.round(seconds / 60)}\u00a0min`;
}

/** A game's title, or its name if the game is in the record but no longer on the wall. */
export function titleOf(name: string): string {
  return state().games.find(({ game }) => game === name)?.title ?? name;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
