// Times as a clock beside the wall would show them, whatever the phone's own zone.

import type { Status } from "../connection/owner-messages";

/** A smaller difference does no harm, and may only be the delay of a poor link. */
const MAX_DRIFT_S = 120;

const CLOCK = { hour: "2-digit", minute: "2-digit", weekday: "short", timeZone: "UTC" } as const;
const dayAndTime = new Intl.DateTimeFormat("en-GB", CLOCK);
const date = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** "Fri 18:00", from a stamp such as 2026-07-03T18:00:00+02:00. */
export function opening(stamp: string): string {
  return dayAndTime.format(new Date(`${stamp.slice(0, 19)}Z`));
}

export function wallTime({ time, utc_offset_s }: Pick<Status, "time" | "utc_offset_s">): string {
  const shifted = new Date((time + utc_offset_s) * 1000);
  return `${dayAndTime.format(shifted)}, ${date.format(shifted)}`;
}

export function differsFromPhone(time: number): boolean {
  return Math.abs(time - Date.now() / 1000) > MAX_DRIFT_S;
}
