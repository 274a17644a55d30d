// One line of the opening hours, as its fields can hold it.

import type { OpenHours } from "../../connection/owner-messages";

export const DAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"] as const;

export type Opening = Required<OpenHours>;

/** A time field knows neither 8:00 nor 24:00, and every day is named. The meaning is the same. */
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
