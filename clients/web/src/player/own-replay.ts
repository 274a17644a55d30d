// Offers a player the replay of their last round.

import type { Show, You } from "../connection/protocol";
import { make } from "../ui/dom";
import { say } from "../ui/words";

type ReplayDialog = typeof import("../replay/replay-dialog");

/** Owns the button and the dialog that it opens, whose code is fetched only at the first tap. */
export class OwnReplay {
  private path: string | null = null;
  private names = "";
  private dialog: HTMLDialogElement | undefined;
  private code: Promise<ReplayDialog> | undefined;
  private failures = 0;

  constructor(private readonly button: HTMLElement) {
    button.addEventListener("click", () => this.open());
  }

  update(show: Show, you: You): void {
    const isNeeded = you.seat !== null && show.phase !== "results" && show.phase !== "replay";
    this.path = you.kept_out ? null : you.replay;
    this.button.hidden = isNeeded || !this.path;
    const before = this.names;
    this.names = `${show.boards} ${show.names}`;
    if (!this.dialog?.open) return;
    // Reload the replay if the owner may have removed a name from it.
    if (you.kept_out || this.names !== before) this.dialog.close();
    if (this.path && this.names !== before) void this.open();
  }

  private async open(): Promise<void> {
    // Closing gives the focus back, and then Space would open it again instead of playing.
    this.button.blur();
    this.code ??= fetchCode(this.failures);
    try {
      const { openReplay, fromPath } = await this.code;
      this.button.textContent = say("Your replay");
      if (!this.path || this.dialog?.open) return;
      this.dialog = openReplay(say("Replay"), fromPath(this.path));
    } catch {
      this.code = undefined;
      this.failures++;
      this.button.textContent = say("Try again");
    }
  }
}

/** A browser remembers that a module failed to load, so each try has an address of its own. */
async function fetchCode(failures: number): Promise<ReplayDialog> {
  const styles = Object.assign(make("link", ""), { rel: "stylesheet", href: "static/replay.css" });
  const styled = new Promise((onload, onerror) => Object.assign(styles, { onload, onerror }));
  document.head.append(styles);
  const address = new URL(`static/replay-dialog.js?${failures}`, location.href);
  const [code] = await Promise.all([import(address.href), styled]);
  return code;
}
