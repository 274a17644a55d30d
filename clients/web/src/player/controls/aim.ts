// The arithmetic of pointing at one LED with a thumb that covers dozens.

import type { Vector } from "./vector";

/** However small the LEDs are on screen, a thumb moves at least this far to reach the next. */
const STEP_PX = 12;
/**
 * Within this distance of where it landed, a thumb aims finely. Further out, the aim keeps pace.
 */
const FINE_PX = 60;
/** The aim leaves an LED only this many LEDs from its centre, as a thumb rolls when it lifts. */
const STICKY_LEDS = 0.75;

/** Converts a direction on screen to one on the wall, whose picture is turned with `side` below. */
export function unturned([x, y]: Vector, side: string): Vector {
  if (side === "left") return [-y, x];
  if (side === "right") return [y, -x];
  return side === "top" ? [-x, -y] : [x, y];
}

/** The LED that holds a place, or the nearest on a wall of this size. */
export function ledAt([x, y]: Vector, [width, height]: Vector): Vector {
  const within = (at: number, leds: number) => Math.max(0, Math.min(leds - 1, Math.floor(at)));
  return [within(x, width), within(y, height)];
}

/** Owns the LED that is aimed at, for the length of one touch. Places are in LEDs. */
export class Aim {
  led: Vector;
  private readonly first: Vector;

  /** `pitchPx` is the size of an LED on screen. */
  constructor(
    private readonly landing: Vector,
    private readonly size: Vector,
    private readonly pitchPx: number,
  ) {
    this.led = this.first = ledAt(landing, size);
  }

  move(thumb: Vector): Vector {
    const along = (axis: 0 | 1) => {
      const wanted = this.first[axis] + this.geared(thumb[axis] - this.landing[axis]);
      return Math.abs(wanted - this.led[axis]) < STICKY_LEDS ? this.led[axis] : Math.round(wanted);
    };
    this.led = ledAt([along(0), along(1)], this.size);
    return this.led;
  }

  private geared(leds: number): number {
    const fine = Math.sign(leds) * Math.min(Math.abs(leds), FINE_PX / this.pitchPx);
    return leds - fine + fine * Math.min(1, this.pitchPx / STEP_PX);
  }
}
