// The picture at any moment of a clip, which has a few whole ones and changes between them.

import { changedPicture, wholePicture } from "../connection/held";
import type { ReplayClip } from "../connection/replays-messages";
import { after, latest } from "./playhead";

/** Owns the picture that was worked out last, since playing goes on from there. */
export class ClipPictures {
  private last: { seconds: number; rgb: Uint8Array } | undefined;

  constructor(private readonly clip: Pick<ReplayClip, "frames" | "changes">) {}

  at(seconds: number): Uint8Array | undefined {
    const whole = latest(this.clip.frames, seconds);
    if (!whole) return undefined;
    const { last } = this;
    const goesOn = last && whole[0] <= last.seconds && last.seconds <= seconds;
    const start = goesOn ? last : { seconds: whole[0], rgb: wholePicture(whole[1]) };
    let { rgb } = start;
    for (const [, diff] of after(this.clip.changes, start.seconds, seconds)) {
      rgb = changedPicture(rgb, diff);
    }
    this.last = { seconds, rgb };
    return rgb;
  }
}
