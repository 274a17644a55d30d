// The dialog in which a player types a name. The server validates it.

import type { Connection } from "../connection/connection";
import { byId, write } from "../ui/dom";
import { recall } from "../ui/storage";
import { say } from "../ui/words";

/** Owns the dialog, which any of `buttons` opens. */
export class NameForm {
  private readonly dialog = byId("naming") as HTMLDialogElement;
  private readonly field = byId("new-name") as HTMLInputElement;
  private readonly problem = byId("name-problem");
  /** What has been typed, and neither saved nor cancelled. */
  private draft = "";

  constructor(
    buttons: HTMLElement[],
    private readonly connection: Connection,
    private readonly onAccepted: (name: string) => void,
  ) {
    for (const button of buttons) button.addEventListener("click", () => this.open(button));
    this.dialog.addEventListener("keydown", (event) => event.stopPropagation());
    this.field.addEventListener("input", () => {
      this.draft = this.field.value;
    });
    byId("cancel-name").addEventListener("click", () => this.close());
    this.dialog.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
  }

  private open(button: HTMLElement): void {
    this.field.value = this.draft || recall("name");
    write(this.problem, "");
    // Closing gives the focus back, and then Space would open the dialog instead of playing.
    button.blur();
    this.dialog.showModal();
    if (!this.draft) this.field.select();
  }

  /** The hidden field would otherwise keep the focus for a while, and with it the game's keys. */
  private close(): void {
    this.draft = "";
    this.dialog.close();
    this.dialog.querySelector<HTMLElement>(":focus")?.blur();
  }

  private submit(): void {
    const name = this.field.value.normalize().trim().replace(/\s+/g, " ");
    const isSent = this.connection.send("name", { name }, ({ reason }) => {
      write(this.problem, say(reason ?? ""));
      if (reason) return;
      this.onAccepted(name);
      this.close();
    });
    if (!isSent) write(this.problem, say("Not connected. Try again in a moment."));
  }
}
