// The wall's picture as a control: a touch aims at one LED, and lifting sends it.

import type { Picture } from "../../connection/held";
import type { ControlInfo } from "../../connection/protocol";
import { animate, make } from "../../ui/dom";
import { say } from "../../ui/words";
import { WallView } from "../../wall/wall";
import { Aim, ledAt, unturned } from "./aim";
import type { InputThrottle } from "./input-throttle";
import type { Binding } from "./keymap";
import { Magnifier } from "./magnifier";
import { CENTRE, type Vector } from "./vector";
import { Widget } from "./widget";

/** Lifting the thumb this far outside the control cancels the touch. */
const ABANDON_PX = 44;
/** A held key steps once, waits, and then repeats ever faster. */
const FIRST_REPEAT_MS = 260;
const FASTEST_REPEAT_MS = 25;
const REPEAT_SPEED_UP = 0.6;
/** How far a gamepad's stick must lean along an axis to step along it. */
const STEP_LEAN = 0.4;

/** The wall as one player sees it. */
export interface Sight {
  size: Vector;
  missing?: ArrayBuffer | undefined;
  side: string;
  mark: Vector | null;
  state?: Picture | undefined;
}

export class PointWidget extends Widget {
  private readonly frame = make("div", "wall");
  private readonly view = new WallView(this.frame);
  private readonly cursor = make("i", "cursor");
  private readonly ripple = make("i", "ripple");
  private readonly magnifier = new Magnifier();
  private sight: Sight = { size: [1, 1], side: "bottom", mark: null };
  private led: Vector | undefined;
  private aim: Aim | undefined;
  private way = CENTRE;
  private repeat: number | undefined;

  constructor(control: ControlInfo, binding: Binding, throttle: InputThrottle) {
    super(control, binding, throttle, "point");
    this.element.setAttribute("role", "application");
    this.element.querySelector(".label")?.append(make("small", "", say("Hold and slide to aim")));
    this.element.prepend(make("div", "turntable", this.frame));
    this.element.append(this.magnifier.element);
    this.view.panel.append(this.cursor, this.ripple);
    // A mouse hides nothing, so it aims at what it is over.
    this.element.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons) return;
      this.aimAt(this.ledUnder(this.locate(event)));
    });
  }

  see(sight: Sight): void {
    const before = this.sight;
    this.sight = sight;
    if (sight.size !== before.size) {
      this.letGo();
      this.view.resize(...sight.size, sight.missing);
      if (this.led) this.aimAt(ledAt(this.led, sight.size));
    }
    if (sight.state && sight.state !== before.state) this.view.draw(sight.state);
    this.frame.dataset.side = this.magnifier.element.dataset.side = sight.side;
    this.view.ring(sight.mark);
    if (this.aim) this.magnifier.draw(this.view.leds, this.aim.led);
  }

  push(lean: Vector): void {
    const step = (along: number) => (Math.abs(along) > STEP_LEAN ? Math.sign(along) : 0);
    const way: Vector = [step(lean[0]), step(lean[1])];
    if (`${way}` === `${this.way}`) return;
    this.way = way;
    clearTimeout(this.repeat);
    if (way.some(Boolean)) this.step(FIRST_REPEAT_MS);
  }

  override tilt(lean: Vector): void {
    this.push(lean);
  }

  override command(): void {
    this.send(this.aimed());
  }

  /** A point is never resent, because the game would take it as a second touch. */
  resend(): void {}

  isAtRest(): boolean {
    return true;
  }

  protected land(point: Vector): void {
    const { place, pitchPx } = this.onWall(point);
    this.aim = new Aim(place, this.sight.size, pitchPx);
    this.drag(point);
  }

  protected override drag(point: Vector): void {
    if (!this.aim) return;
    const box = this.element.getBoundingClientRect();
    const [x, y] = point;
    const isNear = Math.max(-x, -y, x - box.width, y - box.height) < ABANDON_PX;
    this.element.classList.toggle("active", isNear);
    this.aimAt(this.aim.move(this.onWall(point).place));
    this.magnifier.follow(point, box);
    this.magnifier.draw(this.view.leds, this.aim.led);
  }

  protected override commit(): void {
    if (this.aim && this.element.classList.contains("active")) this.send(this.aim.led);
  }

  protected lift(): void {
    this.aim = undefined;
    this.element.classList.remove("active");
  }

  protected ledUnder(point: Vector): Vector {
    return ledAt(this.onWall(point).place, this.sight.size);
  }

  /** A place in the control as a place on the wall, in LEDs. */
  private onWall([x, y]: Vector): { place: Vector; pitchPx: number } {
    const { size, side } = this.sight;
    const box = this.element.getBoundingClientRect();
    const { left, top, width, height } = this.view.panel.getBoundingClientRect();
    const pitchPx = Math.max(width, height) / Math.max(...size);
    const fromCentre: Vector = [box.left + x - left - width / 2, box.top + y - top - height / 2];
    const [across, down] = unturned(fromCentre, side);
    return { place: [size[0] / 2 + across / pitchPx, size[1] / 2 + down / pitchPx], pitchPx };
  }

  protected aimed(): Vector {
    const { size } = this.sight;
    return this.led ?? ledAt([size[0] / 2, size[1] / 2], size);
  }

  private step(waitMs: number): void {
    const [x, y] = this.aimed();
    const [across, down] = unturned(this.way, this.sight.side);
    this.aimAt(ledAt([x + across, y + down], this.sight.size));
    const next = Math.max(FASTEST_REPEAT_MS, waitMs * REPEAT_SPEED_UP);
    this.repeat = window.setTimeout(() => this.step(next), waitMs);
  }

  protected aimAt(led: Vector): void {
    this.led = led;
    this.element.classList.add("aimed");
    this.view.pin(this.cursor, led);
  }

  /** In a crowd the picture may be a second behind, so the ripple answers at once. */
  private send(led: Vector): void {
    this.throttle.edge(this.control.name, led);
    this.aimAt(led);
    this.view.pin(this.ripple, led);
    animate(this.ripple);
    this.buzz();
  }
}
