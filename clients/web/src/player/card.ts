// The game's card: text in large type for this phone alone. A secret one shows only while held.

import type { Card } from "../connection/protocol";
import { make, write } from "../ui/dom";
import { longestWordEms, widthEms } from "../ui/text-width";
import { say } from "../ui/words";

const HOLD_KEY = "KeyH";

/** Owns the card's element, which it puts first in `parent`, and whether it is being held. */
export class CardView {
  private readonly title = make("h2", "");
  private readonly text = make("p", "");
  private readonly cover = make("button", "quiet", say("Hold to read"), make("kbd", "", " · H"));
  private readonly element = make("section", "", this.title, this.cover, this.text);
  private card: Card | null = null;
  private isHeld = false;

  constructor(parent: HTMLElement) {
    const { element, cover } = this;
    element.id = "card";
    this.text.dir = "auto";
    this.text.setAttribute("aria-live", "polite");
    parent.prepend(element);
    element.addEventListener("pointerdown", () => this.hold(true));
    cover.addEventListener("contextmenu", (event) => event.preventDefault());
    window.addEventListener("keydown", ({ code, target }) => {
      const presses = target === cover && /Space|Enter/.test(code);
      if (presses || (code === HOLD_KEY && !(target instanceof HTMLInputElement))) this.hold(true);
    });
    for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) {
      window.addEventListener(type, () => this.hold(false));
    }
    this.show(null);
  }

  show(card: Card | null): void {
    this.card = card;
    const isSecret = card?.secret ?? false;
    const text = !card || (isSecret && !this.isHeld) ? "" : say(card.text);
    this.element.hidden = !card;
    this.element.classList.toggle("secret", isSecret);
    this.cover.hidden = !isSecret;
    write(this.title, say(card?.title ?? ""));
    write(this.text, text);
    // The styles set shorter text larger. A line break uses up about half a line.
    const ems = widthEms(text) + 8 * text.split("\n").length;
    this.text.style.setProperty("--side-ems", `${Math.sqrt(ems)}`);
    this.text.style.setProperty("--word-ems", `${longestWordEms(text)}`);
  }

  private hold(isHeld: boolean): void {
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    this.show(this.card);
  }
}
