// Tells a visitor who has a dialog open that their turn has come. Only they close the dialog.

import { make } from "../ui/dom";
import { say } from "../ui/words";

/** Owns the button that it adds to the open dialog, and which leads back to the controls. */
export class TurnReminder {
  private readonly button = make("button", "loud reminder", say("Your turn! Go to the game"));

  constructor() {
    this.button.addEventListener("click", () => {
      this.button.closest("dialog")?.close();
      // Or Space would press it again instead of playing.
      this.button.blur();
    });
    window.addEventListener("close", () => this.hide(), { capture: true });
  }

  /** Says whether there was a dialog to show it in. */
  show(): boolean {
    const dialog = document.querySelector("dialog[open]:not(.picker)");
    dialog?.append(this.button);
    return dialog !== null;
  }

  hide(): void {
    this.button.remove();
  }
}
