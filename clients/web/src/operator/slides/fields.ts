// The fields that slides are added and edited with.

import { Refusal } from "../../connection/owner-api";
import { type Ink, MAX_MESSAGE_CHARS } from "../../connection/slides-messages";
import { attempt } from "../../ui/attempt";
import { make, write } from "../../ui/dom";
import { PICTURE_TYPES } from "../../ui/picture-files";
import { button, input } from "../../ui/widgets";

export function wordsField(): HTMLTextAreaElement {
  const keys = { name: "text", rows: 2, maxLength: MAX_MESSAGE_CHARS, required: true, dir: "auto" };
  return Object.assign(make("textarea", "field"), keys);
}

export function toHex(color: Ink): string {
  return `#${color.map((level) => level.toString(16).padStart(2, "0")).join("")}`;
}

export function fromHex(hex: string): Ink {
  const level = (at: number) => Number.parseInt(hex.slice(at, at + 2), 16);
  return [level(1), level(3), level(5)];
}

/** A button that asks for pictures, and sends each. One that is refused does not stop the rest. */
export function pictureButton(
  label: string,
  scope: HTMLElement,
  send: (file: File) => Promise<void>,
  multiple = false,
): HTMLButtonElement {
  const picker = input("", { type: "file", accept: PICTURE_TYPES, multiple, hidden: true });
  const progress = make("small", "");
  progress.setAttribute("role", "status");
  scope.append(picker, progress);
  picker.addEventListener("change", () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    void attempt(scope, async () => {
      const reasons: string[] = [];
      for (const file of files) {
        write(progress, `Sending ${file.name}…`);
        await send(file).catch((error) => reasons.push(`“${file.name}”: ${error.message}`));
      }
      write(progress, "");
      if (reasons.length) throw new Refusal("", reasons.join("\n"));
    });
  });
  return button("quiet", label, () => picker.click());
}
