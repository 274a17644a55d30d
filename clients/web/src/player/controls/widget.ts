// What every control on the screen has in common: a label, and one finger at a time.

import type { ControlInfo } from "../../connection/protocol";
import { make, tint } from "../../ui/dom";
import { longestWordEms } from "../../ui/text-width";
import { say } from "../../ui/words";
import type { InputThrottle } from "./input-throttle";
import type { Binding } from "./keymap";
import type { Vector } from "./vector";

const BUZZ_MS = 8;

/** Owns one control's element and the finger on it. Each kind of control is a subclass. */
export abstract class Widget {
  readonly element: HTMLElement;
  private finger: number | undefined;

  constructor(
    readonly control: ControlInfo,
    readonly binding: Binding,
    protected readonly throttle: InputThrottle,
    className: string,
  ) {
    const label = makeLabel(say(control.label));
    label.append(make("kbd", "", binding.hints.map((hint) => say(hint)).join(" · ")));
    const element: HTMLElement = make("div", `control ${className}`, label);
    this.element = element;
    if (control.color) tint(element, control.color);
    element.dataset.control = control.name;
    element.setAttribute("aria-label", say(control.label));
    element.addEventListener("pointerdown", (event) => {
      if (!this.isNative) this.take(event);
    });
    element.addEventListener("pointermove", (event) => {
      if (this.has(event)) this.drag(this.locate(event));
    });
    for (const type of ["pointerup", "pointercancel", "lostpointercapture"] as const) {
      element.addEventListener(type, (event) => {
        if (!this.has(event)) return;
        if (type === "pointerup") this.commit();
        this.letGo();
      });
    }
  }

  /** Whether touches are left to the browser, for it to type, scroll and click. */
  get isNative(): boolean {
    return false;
  }

  /** The newest finger takes over, as when two thumbs drum on one button. */
  take(event: PointerEvent): void {
    if (this.finger !== undefined) this.lift();
    this.finger = event.pointerId;
    this.element.setPointerCapture(event.pointerId);
    this.land(this.locate(event));
  }

  has(event: PointerEvent): boolean {
    return event.pointerId === this.finger;
  }

  /** Ends any touch, as if the finger had lifted. */
  letGo(): void {
    if (this.finger === undefined) return;
    this.finger = undefined;
    this.lift();
  }

  /** Keys went down or up, and now push this way. */
  abstract push(way: Vector): void;
  /** A gamepad's stick moved. */
  tilt(_lean: Vector): void {}
  /** One of the binding's `commands` was pressed. */
  command(_code: string): void {}
  /** Tells a server that may have lost track where the control stands now. */
  abstract resend(): void;
  /** Whether it has the value that the server assumes at the start of a round. */
  abstract isAtRest(): boolean;

  protected abstract land(point: Vector): void;
  protected drag(_point: Vector): void {}
  /** The player lifted the finger, as opposed to the touch being cancelled. `lift` follows. */
  protected commit(): void {}
  protected abstract lift(): void;

  protected buzz(): void {
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(BUZZ_MS);
  }

  protected locate(event: PointerEvent): Vector {
    const box = this.element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
}

/** Words that the styles can shrink until the longest fits its line. */
export function makeLabel(text: string): HTMLElement {
  const label = make("span", "label", text);
  label.style.setProperty("--word-ems", `${longestWordEms(text)}`);
  return label;
}
