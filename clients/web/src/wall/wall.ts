// The wall as glowing LEDs.
//
// The canvas holds one pixel for each LED. Enlarging, rounding and glow are left to wall.css and
// so to the compositor: a state costs this thread the same on a projector as on a phone.

import { unzlibSync } from "fflate";
import type { Connection } from "../connection/connection";
import type { Picture } from "../connection/held";
import type { You } from "../connection/protocol";
import { browserClock } from "../ui/clock";
import { make } from "../ui/dom";
import { erase, pixelsIn, unpack } from "./pixels";
import { Scheduler } from "./scheduler";

/** With fewer device pixels than this to an LED, round dots turn to moiré. */
const MIN_ROUND_PX = 5;
/**
 * The glow is the picture smoothly enlarged twice, first to this many pixels an LED, with a margin
 * of one LED. A blur filter looks much the same, but halves the frame rate where there is no GPU.
 */
const GLOW_PX = 2;
/** A long strip would be too thin to see, so its LEDs are stretched across it to this many pixels. */
const LEAST_STRIP_PX = 16;
/** An LED that is off, as in wall.css. */
const UNLIT = "#15161f";

/** Keeps the wall drawn in `frame`, as large as fits. Returns the scheduler for other work. */
export function showWall(
  frame: HTMLElement,
  connection: Connection,
  fps?: number,
): Scheduler<Picture> {
  const wall = new WallView(frame);
  const scheduler = new Scheduler<Picture>((state) => wall.draw(state), browserClock);
  connection.on("you", ({ mark }) => wall.ring(mark));
  connection.on("hello", (hello) => {
    scheduler.discard();
    wall.resize(hello.width, hello.height, hello.missing);
    scheduler.periodMs = Math.max(hello.tick_ms, fps ? 1000 / fps : 0);
    if (fps) connection.send("watch", { fps });
  });
  connection.on("state", (state) => scheduler.present(state));
  return scheduler;
}

/** Owns the canvases of the LEDs and of their glow, their size on screen, and a player's ring. */
export class WallView {
  readonly leds = make("canvas", "leds");
  private readonly glow = make("canvas", "glow");
  private readonly unlit = make("canvas", "unlit");
  private readonly mark = make("i", "mark");
  readonly panel = make("div", "panel", this.glow, this.leds, this.mark);
  private image = new ImageData(1, 1);
  private missing: Uint32Array = new Uint32Array();

  constructor(private readonly frame: HTMLElement) {
    new ResizeObserver(() => this.fit()).observe(frame);
    this.ring(null);
  }

  /** `missing` is as in `hello`: the cells that have no LED. */
  resize(width: number, height: number, missing?: ArrayBuffer): void {
    this.image = new ImageData(width, height);
    Object.assign(this.leds, { width, height });
    Object.assign(this.glow, { width: (width + 2) * GLOW_PX, height: (height + 2) * GLOW_PX });
    this.shape(missing?.byteLength ? unzlibSync(new Uint8Array(missing)) : new Uint8Array());
    this.frame.replaceChildren(this.panel);
    this.fit();
  }

  draw(state: Pick<Picture, "rgb">): void {
    unpack(state.rgb, this.image.data);
    erase(this.missing, this.image.data);
    this.leds.getContext("2d")?.putImageData(this.image, 0, 0);
    const { width, height } = this.image;
    const glow = this.glow.getContext("2d");
    glow?.clearRect(0, 0, this.glow.width, this.glow.height);
    glow?.drawImage(this.leds, GLOW_PX, GLOW_PX, width * GLOW_PX, height * GLOW_PX);
  }

  ring(mark: You["mark"]): void {
    this.mark.hidden = !mark;
    if (mark) this.pin(this.mark, mark);
  }

  /** Centres an `<i>` in the panel on an LED. */
  pin(element: HTMLElement, [x, y]: readonly [number, number]): void {
    element.style.setProperty("--x", `${x}`);
    element.style.setProperty("--y", `${y}`);
  }

  /** A full wall's unlit LEDs are the panel's background. Any other shape needs a canvas of them. */
  private shape(missingBits: Uint8Array): void {
    this.missing = pixelsIn(missingBits);
    this.panel.classList.toggle("shaped", this.missing.length > 0);
    this.unlit.remove();
    const { width, height } = this.image;
    const context = this.missing.length > 0 && this.unlit.getContext("2d");
    if (!context) return;
    Object.assign(this.unlit, { width, height });
    context.fillStyle = UNLIT;
    context.fillRect(0, 0, width, height);
    const dots = context.getImageData(0, 0, width, height);
    erase(this.missing, dots.data);
    context.putImageData(dots, 0, 0);
    this.panel.prepend(this.unlit);
  }

  private fit(): void {
    const { width, height } = this.image;
    const { clientWidth, clientHeight } = this.frame;
    const mostPx = Math.min(clientWidth / width, clientHeight / height) * devicePixelRatio;
    const isRound = mostPx >= MIN_ROUND_PX;
    // Whole device pixels keep every dot the same shape.
    const pitch = (isRound ? Math.floor(mostPx) : mostPx) / devicePixelRatio;
    this.panel.classList.toggle("round", isRound);
    this.panel.style.setProperty("--pitch", `${pitch}px`);
    const along = (leds: number) => (leds > 1 || isRound ? pitch : LEAST_STRIP_PX);
    this.panel.style.setProperty("--pitch-x", `${along(width)}px`);
    this.panel.style.setProperty("--pitch-y", `${along(height)}px`);
    this.panel.style.width = `${along(width) * width}px`;
    this.panel.style.height = `${along(height) * height}px`;
  }
}
