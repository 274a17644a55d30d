// Reads a supply's amps, and says what the server's limits do to the picture.

import { type DisplayState, MAX_AMPS } from "../../connection/nodes-messages";

/** The node's own estimate, for a WS2812. */
const IDLE_MA = 1;
const WHITE_MA = 61;
/** With less than this share of its light, a picture looks dim. */
const DIM = 0.8;

interface Verdict {
  text: string;
  isWarning: boolean;
  /** How much of all white the limit allows, from 0 to 1, if there is a limit. */
  share?: number;
}

export type Load = Pick<DisplayState, "leds" | "milliamps" | "limit_from"> & {
  /** `limited_to` is the share of its light that the picture has had of late. */
  report: { limited_to: number } | null;
};

/** Amps as people type them, such as "2,5" or "10 A". NaN if it is no supply's rating. */
export function parseAmps(text: string): number {
  const [, number = "", milli] =
    /^\s*(\d*[.,]?\d{1,2}|\d+)\s*(m)?(?:a|amps?)?\s*$/i.exec(text) ?? [];
  const amps = Number(number.replace(",", ".")) / (milli ? 1000 : 1);
  return amps >= 0.1 && amps <= MAX_AMPS ? amps : Number.NaN;
}

/** The verdict on a limit in a node's own config. The page knows only how much that dims. */
export function fixedVerdict(limitedTo: number): string {
  if (limitedTo >= DIM) return "";
  return `The limit is what dims the wall: it leaves ${percent(limitedTo)} of the light.`;
}

/** What the limit does to the displays that one supply feeds. */
export function verdict(displays: readonly Load[]): Verdict {
  const sum = (of: (each: Load) => number) => displays.reduce((all, each) => all + of(each), 0);
  const leds = sum((each) => each.leds);
  const [idle, white] = [leds * IDLE_MA, leds * WHITE_MA];
  if (displays.some(({ milliamps }) => milliamps === null)) {
    const most = sum((each) => Math.min(each.milliamps ?? Infinity, each.leds * WHITE_MA));
    return { text: `No supply is entered. All white would draw ${amps(most)}.`, isWarning: false };
  }
  const limit = sum((each) => each.milliamps ?? 0);
  const limitedTo = Math.min(...displays.map(({ report }) => report?.limited_to ?? 1));
  const share = Math.min(1, Math.max(0, (limit - idle) / (white - idle)));
  const judged = (text: string, isWarning = false) => ({ text, isWarning, share });
  if (displays.some(({ limit_from }) => limit_from === "first"))
    return judged(`Held to ${amps(limit)} until you enter the supply.`, limitedTo < DIM);
  if (share === 0) {
    const cause = `${leds.toLocaleString("en")} LEDs draw ${amps(idle)} even when off`;
    return judged(`The limit of ${amps(limit)} leaves the wall dark: ${cause}.`, true);
  }
  if (share === 1) return judged("Enough for all white, so nothing is ever dimmed.");
  if (limitedTo < DIM) {
    const effect = `${amps(limit)} gives this picture ${percent(limitedTo)} of its light`;
    return judged(`The limit is what dims the wall: ${effect}.`, true);
  }
  return judged(
    `Held to ${amps(limit)}. Only scenes over ${percent(share)} of all white are dimmed.`,
  );
}

function amps(milliamps: number): string {
  return `${Math.round(milliamps / 100) / 10}\u00a0A`;
}

function percent(share: number): string {
  return `${Math.max(1, Math.floor(share * 100))}%`;
}
