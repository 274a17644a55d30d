// Times as the wall's own clock had them, whatever zone the owner's phone is in.

import type { Hour } from "../../connection/scores-messages";

export const HOUR_S = 3600;
/** A plot keeps this many quiet hours in a row. A longer gap is closed up. */
const MAX_QUIET_HOURS = 3;

type Known = Pick<Hour, "start" | "local">;

/** As in "2026-07-31 22:05". Each of `hours` tells the wall's zone at that time. */
export function localTime(at: number, hours: readonly Known[]): string {
  const known = hours.filter(({ start }) => start <= at).at(-1) ?? hours[0];
  const aheadMs = known
    ? Date.parse(`${known.local.replace(" ", "T")}Z`) - known.start * 1000
    : -new Date(at * 1000).getTimezoneOffset() * 60_000;
  return new Date(at * 1000 + aheadMs).toISOString().slice(0, 16).replace("T", " ");
}

/** "22:05", of a local time. */
export function timeOf(local: string): string {
  return local.slice(11);
}

/** "Fri 31 Jul", of a local time or a date. */
export function dayOf(local: string): string {
  const [weekday, day, month] = new Date(local.slice(0, 10)).toUTCString().split(/,? 0?/);
  return `${weekday} ${day} ${month}`;
}

/** The hours in unbroken stretches, with those in which nothing happened put in. */
export function stretches(hours: readonly Hour[]): Hour[][] {
  const found: Hour[][] = [];
  for (const hour of hours) {
    const stretch = found.at(-1);
    const next = (stretch?.at(-1)?.start ?? Number.NEGATIVE_INFINITY) + HOUR_S;
    if (!stretch || hour.start - next > MAX_QUIET_HOURS * HOUR_S) {
      found.push([hour]);
      continue;
    }
    for (let start = next; start + HOUR_S <= hour.start; start += HOUR_S) {
      const nothing = { visitors: 0, rounds: 0, turns: 0, mean_wait_s: 0, longest_wait_s: 0 };
      stretch.push({ ...nothing, games: {}, start, local: localTime(start, hours) });
    }
    stretch.push(hour);
  }
  return found;
}
