// Finding, making and colouring elements. Text only ever goes in as text.

import type { Color } from "../connection/protocol";
import { inkOn, legible } from "./contrast";

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** Leaves unchanged text alone, so that a screen reader does not say it again. */
export function write(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Someone's name, isolated so that a right-to-left one does not reorder the words beside it. */
export function makeName(text = ""): HTMLElement {
  return make("bdi", "name", text);
}

/** Sets the accent colour of an element and all within it; null goes back to the default. */
export function tint(element: HTMLElement, color: Color | null): void {
  element.style.setProperty("--accent", color?.join(" ") ?? null);
  element.style.setProperty("--accent-ink", color && legible(color).join(" "));
  element.style.setProperty("--on-accent", color && `rgb(${inkOn(color).join(" ")})`);
}

/** Runs the animation that the styles give an element of the class `playing`, from its start. */
export function animate(element: HTMLElement): void {
  element.classList.remove("playing");
  element.getAnimations(); // applies the styles, which ends the last run
  element.classList.add("playing");
}
