// One line of the opening hours, as its fields can hold it.

import type { OpenHours } from "../../connection/owner-messages";

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;

export type Opening = Required<OpenHours>;

/** The same hours, with each day listed and times that a time field accepts: not 8:00 or 24:00. */
export function forFields({ days, open, close }: OpenHours): Opening {
  const named: readonly string[] = days?.length ? days : DAYS;
  const later = open === "24:00" ? 1 : 0;
  return {
    days: DAYS.filter((_, index) => named.includes(DAYS.at(index - later) ?? "")),
    open: twoDigits(open),
    close: twoDigits(close),
  };
}

function twoDigits(time: string): string {
  return time === "24:00" ? "00:00" : time.padStart(5, "0");
}
