// Lays the game on the wall. Drawing and placing are separate, so neither waits for the other:
// the canvas has one pixel for each LED, and the perspective is left to the compositor.

import type { Picture } from "../connection/held";
import { make } from "../ui/dom";
import { unpack } from "../wall/pixels";
import type { Size } from "./tracking/gray";
import { chain, cssMatrix, mapQuad, onto, type Quad, scaling } from "./tracking/homography";

/** The side of the element before it is transformed. Near its size on screen, it stays sharp. */
const SIDE_PX = 600;

/** Owns the game's canvases, and the transform that lays them on the wall's corners. */
export class Overlay {
  private readonly leds = make("canvas", "leds");
  /** A dark copy, a little offset, by which a colour stands out from a wall of the same colour. */
  private readonly shadow = make("canvas", "shadow");
  private image = new ImageData(1, 1);
  private corners: Quad | undefined;
  private view: Size = { width: 0, height: 0 };

  constructor(private readonly element: HTMLElement) {
    element.append(this.shadow, this.leds);
    element.style.width = element.style.height = `${SIDE_PX}px`;
  }

  resize(width: number, height: number): void {
    this.image = new ImageData(width, height);
    for (const canvas of [this.leds, this.shadow]) Object.assign(canvas, { width, height });
    this.element.style.setProperty("--pitch", `${SIDE_PX / Math.max(width, height) / 5}px`);
  }

  draw(state: Picture): void {
    const { data } = this.image;
    unpack(state.rgb, data);
    this.leds.getContext("2d")?.putImageData(this.image, 0, 0);
    for (let at = 0; at < data.length; at += 4) data[at] = data[at + 1] = data[at + 2] = 0;
    this.shadow.getContext("2d")?.putImageData(this.image, 0, 0);
  }

  /** `view` is the size on screen of the picture of which corners are fractions. */
  fit(view: Size): void {
    this.view = view;
    this.transform();
  }

  /** With no corners, nothing is shown. */
  place(corners: Quad | undefined, isTracked: boolean): void {
    if (corners && isTracked) {
      const rounded = mapQuad(corners, ([x, y]) => [+x.toFixed(5), +y.toFixed(5)]);
      this.element.dataset.corners = JSON.stringify(rounded);
    } else {
      delete this.element.dataset.corners;
    }
    this.corners = corners;
    this.element.hidden = !corners;
    this.transform();
  }

  private transform(): void {
    if (!this.corners) return;
    const toScreen = scaling(this.view.width, this.view.height);
    this.element.style.transform = cssMatrix(
      chain(scaling(1 / SIDE_PX), onto(this.corners), toScreen),
    );
  }
}
