// Feeds the camera's frames to the tracker, one at a time and only in the gaps between states.
//
// The camera is always a frame or two ahead of the tracker, and a hand's next move cannot be
// foretold. So a frame in which the wall was found is shown in place of the live picture, together
// with its own corners: the picture is a moment late, and the game never slides on it.

import type { Picture } from "../connection/held";
import type { Pacer } from "./pacer";
import type { Quad } from "./tracking/homography";
import type { Sighting } from "./tracking/messages";
import type { RemoteTracker } from "./tracking/remote-tracker";

/** A slow grab of a frame is tried again this soon, because a longer wait would lose the wall. */
const GRAB_RETRY_MS = 20;
/** To go from the live picture to a frame older than this would be seen as a jump back. */
const MAX_REWIND_MS = 100;

/** Owns the frame that is being tracked, and the canvas that shows the last one found. */
export class FrameFeeder {
  /** A new object at each start, so that a late answer to an earlier run can be ignored. */
  private run: { hasWall: boolean } | undefined;
  private hasNewFrame = true;
  private isBusy = false;

  /** `screen` covers `video` exactly. */
  constructor(
    private readonly video: HTMLVideoElement,
    private readonly screen: HTMLCanvasElement,
    private readonly tracker: RemoteTracker,
    private readonly pacer: Pacer<Picture>,
    private readonly place: (corners: Quad | undefined) => void,
  ) {
    const onFrame = () => {
      video.requestVideoFrameCallback(onFrame);
      this.hasNewFrame = true;
      this.advance();
    };
    video.requestVideoFrameCallback(onFrame);
  }

  start(): void {
    this.run = { hasWall: false };
    this.show(undefined);
    this.advance();
  }

  stop(): void {
    this.run = undefined;
    this.screen.hidden = true;
  }

  private advance(): void {
    if (!this.run || this.isBusy || !this.hasNewFrame) return;
    this.isBusy = true;
    this.pacer.defer("grab", () => this.track(), GRAB_RETRY_MS);
  }

  private async track(): Promise<void> {
    const { run } = this;
    const grabbedMs = performance.now();
    this.hasNewFrame = false;
    // There is no frame to be had while a phone turns, or lends its camera to another app.
    const picture = await createImageBitmap(this.video).catch(() => undefined);
    const sighting =
      picture && (await this.pacer.tracking(this.tracker.ask({ to: "track", picture })));
    if (run && run === this.run) {
      if (run.hasWall || performance.now() - grabbedMs < MAX_REWIND_MS) this.show(sighting);
      run.hasWall = sighting !== undefined;
    }
    sighting?.picture.close();
    this.isBusy = false;
    this.advance();
  }

  private show(sighting: Sighting | undefined): void {
    if (sighting) {
      const { width, height } = sighting.picture;
      if (this.screen.width !== width || this.screen.height !== height) {
        Object.assign(this.screen, { width, height });
      }
      this.screen.getContext("bitmaprenderer")?.transferFromImageBitmap(sighting.picture);
    }
    this.screen.hidden = !sighting;
    this.place(sighting?.corners);
  }
}
