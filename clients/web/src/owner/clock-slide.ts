// The clock slide that the owner's pages add.

import type { NewSlide } from "../connection/slides-messages";

/** It counts the hours as the owner's own device does. */
export function newClock(): NewSlide {
  const { hour12 } = new Intl.DateTimeFormat(undefined, { hour: "numeric" }).resolvedOptions();
  return { clock: true, twelve_hour: hour12 === true };
}
