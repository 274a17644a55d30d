// A slide as the wall will show it, moving, and made of LEDs.

import type { Slide, SlideList } from "../../connection/slides-messages";
import { make } from "../../ui/dom";
import type { SlideStore } from "./slide-store";

/** More LEDs than this across are too small to be drawn round. */
const MOST_ROUND = 48;

/** Owns the picture, which it fetches again whenever the slide would look different. */
export class Preview {
  private readonly image = Object.assign(make("img", ""), { alt: "" });
  readonly element = make("span", "slide-preview", this.image);
  private look = "";

  constructor(private readonly store: SlideStore) {}

  async follow(slide: Slide, { width, height }: SlideList): Promise<void> {
    const look = JSON.stringify([{ ...slide, seconds: 0 }, width, height]);
    if (look === this.look) return;
    this.look = look;
    this.element.style.setProperty("--columns", `${width}`);
    this.element.style.setProperty("--rows", `${height}`);
    this.element.classList.toggle("round", Math.max(width, height) <= MOST_ROUND);
    this.element.classList.add("awaited");
    const picture = await this.store.preview(slide.id).catch(() => null);
    if (look !== this.look) return;
    this.element.classList.remove("awaited");
    URL.revokeObjectURL(this.image.src);
    if (picture) {
      this.image.src = URL.createObjectURL(picture);
    } else {
      this.image.removeAttribute("src");
      this.look = ""; // so that the next listing tries again
    }
  }
}
