// Keeps the screen on, as a phone that locks misses its turn.

import { make } from "../ui/dom";

/**
 * Owns a wake lock or, on plain http where there is none, a silent video. Browsers stay awake only
 * for a video that is not muted, and Safari not for one that has `loop`.
 */
export class StayAwake {
  private isWanted = false;
  private lock: Promise<WakeLockSentinel | undefined> | undefined;
  private readonly video = make("video", "");

  constructor() {
    const { video } = this;
    Object.assign(video, { id: "awake", src: "static/awake.mp4", preload: "none", hidden: true });
    video.playsInline = true;
    video.addEventListener("ended", () => this.apply());
    document.body.append(video);
    // A video may need a touch to start, and a hidden page loses its lock.
    for (const type of ["pointerup", "keydown", "visibilitychange"]) {
      document.addEventListener(type, () => this.apply());
    }
  }

  want(isWanted: boolean): void {
    if (isWanted === this.isWanted) return;
    this.isWanted = isWanted;
    this.apply();
  }

  /** A refusal is ignored, as the next touch asks again. */
  private apply(): void {
    if (!this.isWanted || document.hidden) {
      this.video.pause();
      void this.lock?.then((lock) => lock?.release());
      this.lock = undefined;
    } else if (navigator.wakeLock) {
      this.lock ??= navigator.wakeLock.request().catch(() => {
        this.lock = undefined;
        return undefined;
      });
    } else if (this.video.paused) {
      // Otherwise an iPhone would stop its owner's music.
      if (navigator.audioSession) navigator.audioSession.type = "ambient";
      this.video.play().catch(() => {});
    }
  }
}
