// A row or grid of words or colours, or a list of sentences, of which a touch chooses one.

import type { ControlInfo, Option } from "../../connection/protocol";
import { animate, make, tint } from "../../ui/dom";
import { widthEms } from "../../ui/text-width";
import { say } from "../../ui/words";
import { underThumb } from "./cross";
import type { InputThrottle } from "./input-throttle";
import { type Binding, DIGITS } from "./keymap";
import type { Vector } from "./vector";
import { makeLabel, Widget } from "./widget";

/** How far a gamepad's stick must lean to step to the next option. */
const STEP_LEAN = 0.55;
/** Options wider than this in all do not fit a row of the grid on the narrowest phone. */
const ROW_EMS = 27;

export class ChoiceWidget extends Widget {
  /** The index of the chosen option. */
  value: number | undefined;
  /** The option that the keys have reached. */
  private pointed: number | undefined;
  private leaning = 0;
  private readonly options = (this.control.options ?? []).map(makeOption);

  constructor(control: ControlInfo, binding: Binding, throttle: InputThrottle) {
    const hasWords = control.options?.some(({ label }) => label);
    super(control, binding, throttle, hasWords ? "options words" : "options colours");
    this.element.setAttribute("role", "radiogroup");
    const { length } = this.options;
    const perRow = columns(length, length > 9 ? 4 : length > 4 ? 3 : 2);
    const isLong = ({ label }: Option) => widthEms(say(label)) * perRow > ROW_EMS;
    this.element.classList.toggle("list", control.options?.some(isLong) ?? false);
    const grid = make("div", this.isNative ? "rows" : "grid", ...this.options);
    // The styles choose between these by the shape of the room that there is.
    grid.style.setProperty("--wide", `${columns(length, hasWords ? 4 : 8)}`);
    grid.style.setProperty("--square", `${perRow}`);
    grid.style.setProperty("--tall", `${Math.ceil(length / (hasWords ? 6 : 4))}`);
    this.element.append(grid);
    for (const [index, option] of this.options.entries()) {
      // A screen reader clicks with no pointer.
      option.addEventListener("click", ({ detail }) => {
        if (detail === 0 || this.isNative) this.choose(index);
      });
    }
  }

  /** A list may have to be scrolled, so a touch chooses only once it proves to be a tap. */
  override get isNative(): boolean {
    return this.element.classList.contains("list");
  }

  /** Steps to the next option. If no key is bound to choosing, the step also chooses it. */
  push([x, y]: Vector): void {
    const step = Math.sign(Math.abs(x) > Math.abs(y) ? x : y);
    if (!step) return;
    const { length } = this.options;
    const index = ((this.pointed ?? (step > 0 ? -1 : 0)) + step + length) % length;
    if (this.binding.commands?.includes("Space")) this.point(index);
    else this.choose(index);
  }

  override tilt(lean: Vector): void {
    const leaning = Math.hypot(...lean);
    if (leaning > STEP_LEAN && this.leaning <= STEP_LEAN) this.push(lean);
    this.leaning = leaning;
  }

  override command(code: string): void {
    const index = DIGITS.includes(code) ? DIGITS.indexOf(code) : this.pointed;
    if (index === undefined) this.point(0);
    else if (index < this.options.length) this.choose(index);
  }

  resend(): void {
    if (this.value !== undefined) this.throttle.edge(this.control.name, this.value);
  }

  /** Shows what was chosen before a reload. */
  restore(index: number): void {
    if (!this.options[index]) return;
    this.value = index;
    this.point(index);
  }

  isAtRest(): boolean {
    return this.value === undefined;
  }

  protected land([x, y]: Vector): void {
    const { left, top } = this.element.getBoundingClientRect();
    const boxes = this.options.map((option) => option.getBoundingClientRect());
    this.choose(underThumb([left + x, top + y], boxes));
  }

  protected lift(): void {}

  private choose(index: number): void {
    this.restore(index);
    this.resend();
    this.buzz();
    if (this.options[index]) animate(this.options[index]);
  }

  private point(pointed: number): void {
    this.pointed = pointed;
    if (this.isNative) this.options[pointed]?.scrollIntoView({ block: "nearest" });
    for (const [index, option] of this.options.entries()) {
      option.setAttribute("aria-checked", `${index === this.value}`);
      option.classList.toggle("pointed", index === pointed && index !== this.value);
    }
  }
}

function makeOption({ label, color }: Option, index: number): HTMLElement {
  const option = make("div", color ? "option coloured" : "option", makeLabel(say(label)));
  option.setAttribute("role", "radio");
  option.setAttribute("aria-checked", "false");
  option.setAttribute("aria-label", label ? say(label) : say("Colour {}", index + 1));
  if (color) tint(option, color);
  return option;
}

/** As few columns as give the fewest rows, so that the rows come out even. */
function columns(options: number, most: number): number {
  return Math.ceil(options / Math.ceil(options / most));
}
