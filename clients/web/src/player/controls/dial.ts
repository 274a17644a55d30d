// The arithmetic of dials, which run from 0 to 1 along a track or round a ring.

import type { Vector } from "./vector";

/** The sines of 30°, at which a slider reaches its end, and of about 9°. */
const FULL_LEAN = 0.5;
const FLAT_LEAN = 0.15;

/** The value under a finger, on a track that stops short of both edges so its ends are in reach. */
export function alongTrack(x: number, width: number, margin: number): number {
  return turned((x - margin) / (width - 2 * margin), 0, false);
}

/** The value in a direction from a ring's centre: 0 is up, and it grows clockwise. */
export function roundRing([x, y]: Vector): number {
  return turned(Math.atan2(x, -y) / (2 * Math.PI), 0, true);
}

/** The value for a phone that leans this way. A ring has none while the phone lies nearly flat. */
export function fromLean(lean: Vector, wraps: boolean): number | undefined {
  if (wraps) return Math.hypot(...lean) > FLAT_LEAN ? roundRing(lean) : undefined;
  return turned(0.5, lean[0] / FULL_LEAN / 2, false);
}

export function turned(value: number, by: number, wraps: boolean): number {
  const sum = value + by;
  return wraps ? sum - Math.floor(sum) : Math.min(1, Math.max(0, sum));
}
