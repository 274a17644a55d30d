// A dial on the screen: a wide slider, or a ring if it goes round.

import type { ControlInfo } from "../../connection/protocol";
import { make } from "../../ui/dom";
import { alongTrack, fromLean, roundRing, turned } from "./dial";
import type { InputThrottle } from "./input-throttle";
import type { Binding } from "./keymap";
import type { Vector } from "./vector";
import { Widget } from "./widget";

const REST = 0.5;
const MARGIN_PX = 40;
/** How much of its range a dial covers in a second, while a key is held. */
const KEY_SPEED_PER_S = 0.8;
/** Nearer than this to a ring's centre, a finger points nowhere in particular. */
const HUB_PX = 10;
/** A gamepad's stick aims a ring only when pushed this far, so that springing back does not. */
const AIM_LEAN = 0.6;
/** A smaller change of tilt is a trembling hand. After a touch, a larger one is needed. */
const TREMBLE = 0.006;
const TREMBLE_AFTER_TOUCH = 0.1;

export class DialWidget extends Widget {
  private readonly wraps = this.control.wraps ?? false;
  value = REST;
  /** Until it is moved, the server knows better than this page where the dial stands. */
  private isMoved = false;
  private speed = 0;
  private frame = 0;
  /** The value that the phone's tilt last gave, and how far it must move from there to count. */
  private leaned: number | undefined;
  private slack = TREMBLE;

  constructor(control: ControlInfo, binding: Binding, throttle: InputThrottle) {
    super(control, binding, throttle, control.wraps ? "ring" : "slider");
    this.element.setAttribute("role", "slider");
    this.element.tabIndex = 0;
    this.element.style.setProperty("--margin", `${MARGIN_PX}px`);
    this.element.append(make("div", "track", make("div", "knob")));
    this.draw();
  }

  push([x]: Vector): void {
    this.speed = x * KEY_SPEED_PER_S;
    if (this.speed && !this.frame) this.spin(performance.now());
  }

  override tilt(lean: Vector): void {
    if (!this.wraps) this.push(lean);
    else if (Math.hypot(...lean) > AIM_LEAN) this.set(roundRing(lean));
  }

  /** Follows the phone's own tilt, unless a finger or a key is working the dial. */
  lean(lean: Vector): void {
    const value = fromLean(lean, this.wraps);
    if (value === undefined) return;
    if (this.speed || this.element.classList.contains("active")) {
      this.leaned = value;
      this.slack = TREMBLE_AFTER_TOUCH;
    } else if (this.leaned === undefined || Math.abs(value - this.leaned) > this.slack) {
      this.leaned = value;
      this.slack = TREMBLE;
      this.set(value);
    }
  }

  resend(): void {
    if (this.isMoved || !this.isAtRest()) this.throttle.edge(this.control.name, this.value);
  }

  /** Puts the knob where it stood before a reload, which is where the server still has it. */
  restore(value: number): void {
    this.value = value;
    this.draw();
  }

  isAtRest(): boolean {
    return this.value === REST;
  }

  protected land(point: Vector): void {
    this.element.classList.add("active");
    this.slack = TREMBLE_AFTER_TOUCH;
    this.drag(point);
  }

  protected override drag([x, y]: Vector): void {
    const { clientWidth, clientHeight } = this.element;
    const fromCentre: Vector = [x - clientWidth / 2, y - clientHeight / 2];
    if (!this.wraps) this.set(alongTrack(x, clientWidth, MARGIN_PX));
    else if (Math.hypot(...fromCentre) > HUB_PX) this.set(roundRing(fromCentre));
  }

  protected lift(): void {
    this.element.classList.remove("active");
  }

  private spin(since: number): void {
    // Taken now, so that a press shorter than a frame still nudges the dial.
    const { speed } = this;
    this.frame = requestAnimationFrame(() => {
      const now = performance.now();
      this.frame = 0;
      this.set(turned(this.value, (speed * (now - since)) / 1000, this.wraps));
      if (this.speed) this.spin(now);
    });
  }

  private set(value: number): void {
    this.value = value;
    this.isMoved = true;
    this.throttle.move(this.control.name, value);
    this.draw();
  }

  private draw(): void {
    this.element.style.setProperty("--value", `${this.value}`);
    this.element.setAttribute("aria-valuenow", `${Math.round(this.value * 100)}`);
  }
}
