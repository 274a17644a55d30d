// Builds a controller from a game's controls, and works it by touch, keyboard and gamepad.

import type { ControlInfo } from "../../connection/protocol";
import { browserClock } from "../../ui/clock";
import { make } from "../../ui/dom";
import { keep, recall } from "../../ui/storage";
import { ButtonWidget } from "./button-widget";
import { ChoiceWidget } from "./choice-widget";
import { joinCross } from "./cross";
import { DialWidget } from "./dial-widget";
import { watchGamepads } from "./gamepad";
import { InputThrottle, type Send } from "./input-throttle";
import { type Binding, bind, isAnalogue, isDirection, pushOf } from "./keymap";
import { PenWidget } from "./pen-widget";
import { PointWidget, type Sight } from "./point-widget";
import { StickWidget } from "./stick-widget";
import { keepAboveKeyboard, TextWidget } from "./text-widget";
import { watchTilt } from "./tilt";
import { CENTRE, type Vector } from "./vector";
import type { Widget } from "./widget";

type Kind = new (control: ControlInfo, binding: Binding, throttle: InputThrottle) => Widget;

const WIDGETS = new Map<string, Kind>([
  ["stick", StickWidget],
  ["dial", DialWidget],
  ["button", ButtonWidget],
  ["choice", ChoiceWidget],
  ["point", PointWidget],
  ["pen", PenWidget],
  ["text", TextWidget],
]);

/**
 * Owns the widgets on screen, and which keys and gamepad sticks are held. `PlayerScreen` gives it
 * the game's controls, and it calls `send` with their values.
 */
export class Controller {
  private widgets: Widget[] = [];
  private builtFor = "[]";
  /** The keys that are down, oldest first, whether or not they work a control just now. */
  private readonly held = new Set<string>();
  private leans: Vector[] = [];
  private sight: Sight = { size: [1, 1], side: "bottom", mark: null };
  private tiltWatch = new AbortController();
  private readonly throttle: InputThrottle;

  /** `onStart` is called when a gamepad's button is pressed and there is nothing to control. */
  constructor(
    private readonly element: HTMLElement,
    send: Send,
    onStart: () => void,
  ) {
    this.throttle = new InputThrottle((control, ...rest) => {
      return this.widgets.some((one) => one.control.name === control) && send(control, ...rest);
    }, browserClock);
    window.addEventListener("keydown", (event) => {
      if (!isForThePage(event) && this.key(event.code, true)) event.preventDefault();
    });
    window.addEventListener("keyup", (event) => this.key(event.code, false));
    watchGamepads({
      key: (code, isDown) => {
        if (isDown && !this.widgets.length && /\d/.test(code)) onStart();
        this.key(code, isDown);
      },
      tilt: (stick, lean) => {
        this.leans[stick] = lean;
        this.tilt(stick, lean);
      },
    });
    // A page that has lost the focus never hears of the release.
    window.addEventListener("blur", () => this.releaseAll());
    document.addEventListener("visibilitychange", () => this.releaseAll());
    window.addEventListener("pagehide", () => this.keepValues());
    // iPhones scroll and zoom despite touch-action, and a long press opens a menu.
    const hold = (event: Event) => {
      const widget = this.widgets.find((one) => one.element.contains(event.target as Node));
      if (!widget?.isNative) event.preventDefault();
    };
    for (const type of ["touchstart", "touchmove", "contextmenu"]) {
      element.addEventListener(type, hold, { passive: false });
    }
    keepAboveKeyboard();
  }

  /** Shows these controls. If they are the ones already shown, a thumb on them is undisturbed. */
  build(offered: ControlInfo[]): void {
    if (JSON.stringify(offered) === this.builtFor) return;
    this.builtFor = JSON.stringify(offered);
    const controls = offered.filter((control) => WIDGETS.has(control.kind));
    // The server knows only the new controls, so release the old ones without sending anything.
    const old = this.widgets;
    this.widgets = [];
    this.release(old);
    this.throttle.clear();
    this.widgets = controls.flatMap((control) => {
      const Kind = WIDGETS.get(control.kind);
      return Kind ? new Kind(control, bind(control, controls), this.throttle) : [];
    });
    const wasTyping = this.element.querySelector(".text :focus") !== null;
    this.element.replaceChildren(...arrange(this.widgets));
    this.carryOnTyping(old, wasTyping);
    this.followTilt();
    this.see({});
    // Apply steering keys that are already held, but not action keys: one may have just joined.
    for (const widget of this.widgets) {
      const way = pushOf(widget.binding, this.held);
      const steers = widget.control.kind !== "button" || isDirection(widget.control);
      if (steers && way !== CENTRE) widget.push(way);
    }
    for (const [stick, lean] of this.leans.entries()) {
      if (lean?.some(Boolean)) this.tilt(stick, lean);
    }
  }

  /** Tells the controls that show the wall what has changed about it. */
  see(change: Partial<Sight>): void {
    this.sight = { ...this.sight, ...change };
    for (const widget of this.widgets) if (widget instanceof PointWidget) widget.see(this.sight);
  }

  /** Sends movement no more than `hz` times a second. Presses still go at once. */
  limit(hz: number): void {
    this.throttle.hz = hz;
  }

  /** Puts dials and choices back as they stood when the page was last closed or reloaded. */
  restoreValues(): void {
    const kept = new URLSearchParams(recall("dials"));
    keep("dials", "");
    for (const widget of this.withKeptValues()) {
      const value = kept.get(widget.control.name);
      if (value) widget.restore(Number(value));
    }
  }

  /** Sends where each control stands now, for a server that may not have heard. */
  resend(): void {
    for (const widget of this.widgets) widget.resend();
  }

  /** Sends only those that are not at rest, so that an idle player still looks idle. */
  resendMoved(kind?: string): void {
    for (const widget of this.widgets) {
      if (!widget.isAtRest() && (!kind || widget.control.kind === kind)) widget.resend();
    }
  }

  /** With a real keyboard and nothing else to work, typing needs no click first. */
  private carryOnTyping(old: Widget[], wasTyping: boolean): void {
    const field = this.widgets.find((one) => one instanceof TextWidget);
    const before = old.find((one) => one.control.name === field?.control.name);
    if (before instanceof TextWidget) field?.takeOver(before);
    const isAll = this.widgets.length === 1 && matchMedia("(pointer: fine)").matches;
    // The page shows the controller only after this, and what is hidden cannot take the focus.
    if (wasTyping || isAll) queueMicrotask(() => field?.command());
  }

  private followTilt(): void {
    this.tiltWatch.abort();
    this.tiltWatch = new AbortController();
    for (const widget of this.widgets) {
      if (!(widget instanceof DialWidget && widget.control.tilt)) continue;
      watchTilt((lean) => widget.lean(lean), this.tiltWatch.signal);
    }
  }

  private keepValues(): void {
    const values = this.withKeptValues().map(({ control, value }) => [
      control.name,
      `${value ?? ""}`,
    ]);
    keep("dials", `${new URLSearchParams(values)}`);
  }

  /** The controls that keep their value when they are let go. */
  private withKeptValues(): (DialWidget | ChoiceWidget)[] {
    return this.widgets.filter((one) => one instanceof DialWidget || one instanceof ChoiceWidget);
  }

  private tilt(stick: number, lean: Vector): void {
    const all = this.widgets.map(({ control }) => control);
    this.widgets.filter(({ control }) => isAnalogue(control, all))[stick]?.tilt(lean);
  }

  private releaseAll(): void {
    this.release(this.widgets);
    this.held.clear();
    this.leans = [];
  }

  private release(widgets: Widget[]): void {
    for (const widget of widgets) {
      widget.letGo();
      if (pushOf(widget.binding, this.held) !== CENTRE) widget.push(CENTRE);
      widget.tilt(CENTRE);
    }
  }

  /** Says whether the key works a control. */
  private key(code: string, isDown: boolean): boolean {
    const widget = this.widgets.find(({ binding }) => binding.keys.has(code));
    const commanded = this.widgets.find(({ binding }) => binding.commands?.includes(code));
    if (isDown && !this.held.has(code)) commanded?.command(code);
    // If the key was down before its button existed, its auto-repeat presses the button.
    const isLate = isDown && widget?.control.kind === "button" && widget.isAtRest();
    if (isLate || this.held.has(code) !== isDown) {
      if (isDown) this.held.add(code);
      else this.held.delete(code);
      widget?.push(pushOf(widget.binding, this.held));
    }
    return (widget ?? commanded) !== undefined;
  }
}

/** Shortcuts, typing, and pressing a button that has been tabbed to. */
function isForThePage(event: KeyboardEvent): boolean {
  const presses = event.target instanceof HTMLButtonElement && /Space|Enter/.test(event.code);
  const types = event.target instanceof HTMLInputElement;
  return event.ctrlKey || event.metaKey || event.altKey || presses || types;
}

/** One hand steers, with a point, the direction buttons, or a stick or dial. The other has the rest. */
function arrange(widgets: Widget[]): HTMLElement[] {
  const all = widgets.map(({ control }) => control);
  const point = widgets.find((widget) => widget instanceof PointWidget);
  const arrows = point ? [] : widgets.filter(({ control }) => isDirection(control));
  const analogue = widgets.filter(({ control }) => control.kind !== "button");
  const first = point ?? widgets.find(({ control }) => isAnalogue(control, all));
  const steering = arrows.length ? arrows : widgets.filter((widget) => widget === first);
  const buttons = widgets.filter(
    (widget) => !arrows.includes(widget) && !analogue.includes(widget),
  );
  const rest = [...buttons, ...analogue.filter((widget) => !steering.includes(widget))];
  const hand = (className: string, members: Widget[]) => {
    if (!members.length) return [];
    const element = make("div", className, ...members.map((widget) => widget.element));
    if (members === arrows) joinCross(element, arrows);
    return [element];
  };
  return [...hand(arrows.length ? "hand cross" : "hand", steering), ...hand("hand rest", rest)];
}
