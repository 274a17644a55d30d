// The sliders for brightness and volume.

import type { OperatorSettings } from "../../connection/owner-messages";
import { attempt } from "../../ui/attempt";
import { byId, write } from "../../ui/dom";
import type { OperatedWall } from "../operated-wall";

/** A dragged slider is sent this often: the server saves each change. */
const SEND_EVERY_MS = 150;
/** For this long after a slider has moved, a `status` may be older than the move. */
const ECHO_MS = 1000;

export class Slider {
  private readonly input: HTMLInputElement;
  private readonly row: HTMLElement;
  private movedAt = Number.NEGATIVE_INFINITY;
  private isSending = false;

  constructor(
    private readonly name: "brightness" | "volume",
    private readonly wall: OperatedWall,
  ) {
    this.input = byId(name) as HTMLInputElement;
    this.row = byId(`${name}-row`);
    this.input.addEventListener("input", () => {
      this.movedAt = performance.now();
      this.label();
      if (!this.isSending) this.send();
    });
  }

  update(settings: OperatorSettings): void {
    if (this.isSending || performance.now() - this.movedAt < ECHO_MS) return;
    this.input.valueAsNumber = Math.round(settings[this.name] * 100);
    this.label();
  }

  /** One value at a time, and always the last, however slow the link. */
  private async send(): Promise<void> {
    this.isSending = true;
    let sent: number | undefined;
    while (sent !== this.input.valueAsNumber) {
      const level = this.input.valueAsNumber;
      await attempt(this.row, () => this.wall.set({ [this.name]: level / 100 }));
      sent = level;
      await new Promise((resolve) => setTimeout(resolve, SEND_EVERY_MS));
    }
    this.isSending = false;
  }

  private label(): void {
    write(byId(`${this.name}-level`), `${this.input.value}%`);
    this.input.style.setProperty("--level", `${this.input.value}%`);
  }
}
