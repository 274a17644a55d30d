// What pages say of a wall that is closed, blacked out or released.

import type { Show } from "../connection/protocol";
import { say } from "./words";

const DAY_MS = 86_400_000;

interface Closure {
  title: string;
  detail: string;
}

/** Why nobody can begin to play just now, if so. That includes the last round before closing. */
export function closure(show: Show | undefined, now = Date.now()): Closure | undefined {
  if (show?.opens) return { title: say("Closed"), detail: opensCaption(show.opens, now) };
  if (show?.blackout) return { title: say("Lights out"), detail: say("Back soon") };
  if (show && isTakenAway(show))
    return { title: say("The wall is showing something else"), detail: say("Back soon") };
  return undefined;
}

/** Whether the owner has released the LEDs. Those that are only shared come back for a player. */
export function isTakenAway(show: Show): boolean {
  return show.released && !show.shared;
}

/** Whether the wall shows no game. */
export function isDark(show: Show): boolean {
  return show.closed || show.blackout;
}

/** Says when the wall opens, in the wall's time zone and not this device's. */
export function opensCaption(opens: string, now: number, locale = pageLocale()): string {
  const atTheWall = Date.parse(`${opens.slice(0, 19)}Z`);
  const nowAtTheWall = now + atTheWall - Date.parse(opens);
  if (Number.isNaN(nowAtTheWall)) return "";
  const format = (parts: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(locale, { ...parts, timeZone: "UTC" }).format(atTheWall);
  const time = format({ timeStyle: "short" }).replace(/\s/g, "\u00a0");
  const isToday = Math.floor(atTheWall / DAY_MS) === Math.floor(nowAtTheWall / DAY_MS);
  if (isToday) return say("Opens at {}", time);
  return say("Opens on {} at {}", format({ weekday: "long" }), time);
}

/** The device's own form of the page's language, which decides between 18:00 and 6:00 PM. */
function pageLocale(): string | undefined {
  const language = globalThis.document?.documentElement.lang;
  if (!language) return undefined;
  return navigator.languages.find((each) => each.startsWith(language)) ?? language;
}
