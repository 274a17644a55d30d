// The owner's replays: in the player, and on the wall.

import type { Playing } from "../../connection/owner-messages";
import { openReplay } from "../../replay/replay-dialog";
import { make, write } from "../../ui/dom";
import { button, carefulButton } from "../../ui/widgets";
import type { OperatedWall } from "../operated-wall";

/** Owns the receipt that says that a replay is on the wall, or waits to go on. */
export class ReplayViewer {
  private readonly words = make("span", "who");
  readonly receipt = make(
    "div",
    "card receipt",
    this.words,
    button("quiet", "Take it off", () => this.ask("DELETE", "playing/replay")),
  );
  private isChecking = false;

  constructor(private readonly wall: OperatedWall) {
    this.receipt.hidden = true;
    this.words.setAttribute("role", "status");
    wall.watch(() => {
      const isOn = wall.show?.phase === "replay";
      write(this.words, isOn ? "A replay is on the wall" : "The replay goes on between rounds");
      if (isOn || !this.receipt.hidden) void this.check();
    });
  }

  open(title: string, replay: number, onDelete: () => Promise<void>): void {
    const path = `replays/${replay}`;
    const drop = carefulButton(
      "Delete",
      () => "This replay goes for good, with no undo. The round’s scores stay.",
      () => this.ask("DELETE", path).then(close).then(onDelete),
    );
    const show = button("quiet", "Show on wall", () =>
      this.ask("POST", `${path}/show`).then(close),
    );
    const get = (ending: string) => this.wall.api.file(path + ending);
    const dialog = openReplay(title, { get }, drop, show);
    function close(): void {
      dialog.close();
    }
  }

  /** The page says by itself when it has lost the server, so a failure here is let pass. */
  async check(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;
    await this.load().catch(() => {});
    this.isChecking = false;
  }

  private async ask(method: "POST" | "DELETE", path: string): Promise<void> {
    await this.wall.api.call(method, path);
    await this.load();
  }

  private async load(): Promise<void> {
    this.receipt.hidden = (await this.wall.api.call<Playing>("GET", "playing")).replay === null;
  }
}
