// The wall's picture as paper: a finger draws on it, or the keys move a pen that Space lowers.

import type { ControlInfo } from "../../connection/protocol";
import type { InputThrottle } from "./input-throttle";
import type { Binding } from "./keymap";
import { PointWidget } from "./point-widget";
import type { Vector } from "./vector";

export class PenWidget extends PointWidget {
  private isDown = false;

  constructor(control: ControlInfo, binding: Binding, throttle: InputThrottle) {
    super(control, binding, throttle);
    this.element.classList.add("pen");
    this.element.querySelector(".label small")?.remove();
  }

  override command(): void {
    if (this.isDown) this.lift();
    else this.lower(this.aimed());
  }

  override letGo(): void {
    super.letGo();
    this.lift();
  }

  protected override land(point: Vector): void {
    this.lower(this.ledUnder(point));
  }

  protected override drag(point: Vector): void {
    this.aimAt(this.ledUnder(point));
  }

  protected override lift(): void {
    if (!this.isDown) return;
    this.isDown = false;
    this.element.classList.remove("down");
    this.throttle.flush(this.control.name);
    this.throttle.edge(this.control.name, null);
  }

  protected override aimAt(led: Vector): void {
    super.aimAt(led);
    if (this.isDown) this.throttle.move(this.control.name, led);
  }

  private lower(led: Vector): void {
    this.aimAt(led);
    this.isDown = true;
    this.element.classList.add("down");
    this.throttle.edge(this.control.name, led);
  }
}
