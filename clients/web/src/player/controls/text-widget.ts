// A line typed on the phone's own keyboard. The server cleans it, and may refuse it.

import type { ControlInfo } from "../../connection/protocol";
import { make, write } from "../../ui/dom";
import { say } from "../../ui/words";
import type { InputThrottle } from "./input-throttle";
import type { Binding } from "./keymap";
import { Widget } from "./widget";

/**
 * A field's maxLength counts UTF-16 units, while the server counts a whole emoji as one character.
 */
const MOST_UNITS_PER_CHARACTER = 4;

export class TextWidget extends Widget {
  private readonly field = make("input", "field");
  private readonly answer = make("p", "");

  constructor(control: ControlInfo, binding: Binding, throttle: InputThrottle) {
    super(control, binding, throttle, "text");
    const { field } = this;
    const label = say(control.label);
    Object.assign(field, { dir: "auto", autocomplete: "off", enterKeyHint: "send" });
    Object.assign(field, { placeholder: label, spellcheck: false });
    field.maxLength = (control.max_length ?? 0) * MOST_UNITS_PER_CHARACTER;
    field.setAttribute("aria-label", label);
    field.addEventListener("keydown", ({ key }) => key === "Escape" && field.blur());
    this.answer.setAttribute("aria-live", "polite");
    const button = make("button", "loud", say("Send"));
    // The field keeps the focus, so that the keyboard stays up for the next line.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    const form = make("form", "", this.answer, field, button);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.send();
    });
    this.element.setAttribute("role", "group");
    this.element.replaceChildren(form);
  }

  override get isNative(): boolean {
    return true;
  }

  /** Goes on with the line that was being typed when the game's other controls changed. */
  takeOver(old: TextWidget): void {
    this.field.value = old.field.value;
  }

  override command(): void {
    this.field.focus();
  }

  push(): void {}

  /** A line is never resent, because the game would take it as a second one. */
  resend(): void {}

  isAtRest(): boolean {
    return true;
  }

  protected land(): void {}

  protected lift(): void {}

  private send(): void {
    const line = this.field.value;
    if (!line.trim()) return;
    const isSent = this.throttle.send(this.control.name, line, ({ reason }) => {
      this.tell(reason ? say(reason) : `“${line}”`, Boolean(reason));
      if (reason && !this.field.value) this.field.value = line;
    });
    if (isSent) this.field.value = "";
    else this.tell(say("Not connected. Try again in a moment."), true);
  }

  private tell(text: string, isProblem: boolean): void {
    write(this.answer, text);
    this.answer.className = isProblem ? "problem" : "";
  }
}

/** Ends the page where the phone's keyboard begins, so that the wall stays in view while typing. */
export function keepAboveKeyboard(): void {
  const fit = () => {
    const view = visualViewport;
    const isTyping = view && document.activeElement?.closest(".text") && view.scale === 1;
    const { style } = document.body;
    style.top = isTyping ? `${view.offsetTop}px` : "";
    style.height = isTyping ? `${view.height}px` : "";
  };
  for (const type of ["resize", "scroll"]) window.visualViewport?.addEventListener(type, fit);
}
