// Follows a target from frame to frame, and searches for it when it is lost.

import { align, type Fix } from "./align";
import { even, type Gray, isWithin } from "./gray";
import {
  chain,
  cornersOf,
  type Homography,
  onto,
  type Point,
  project,
  type Quad,
  scaling,
} from "./homography";
import { guesses } from "./search";
import type { Target } from "./target";
import type { Vision } from "./vision";

/** Frames are tracked with their longer side at most this long. */
export const FRAME_PX = 640;
/**
 * A blurred or hidden target is followed by the camera's motion alone for this many frames. Only
 * then is it searched for, which is slow.
 */
const COAST_FRAMES = 4;
/** Searches take turns at these sizes: small is quick, and full size finds a far or faint wall. */
const SEARCH_SCALES = [0.625, 0.625, 1];
/** Motion between frames is measured on thumbnails. */
const THUMBNAIL_SCALE = 0.25;
const THUMBNAIL_EVEN_RADIUS_PX = 8;
const MOTION_GRID = 7;
const MOTION_HALVINGS = 2;
const MOTION_TOLERANCE_PX = 1;
const MOTION_TRIES = 60;
const MIN_MOTION_POINTS = 8;
const GRID = Array.from(
  { length: MOTION_GRID ** 2 },
  (_, index): Point => [
    (index % MOTION_GRID) / (MOTION_GRID - 1),
    Math.floor(index / MOTION_GRID) / (MOTION_GRID - 1),
  ],
);

/** Owns the last frame's pose, and how long the target has been lost. It runs in the worker. */
export class Tracker {
  private last: { pose: Homography; thumbnail: Gray } | undefined;
  private blindFrames = 0;
  private searches = 0;

  constructor(
    private readonly vision: Vision,
    private readonly target: Target,
  ) {}

  /** Starts from a frame in which the corners are known, which spares a search. */
  begin(frame: Gray, corners: Quad): void {
    this.last = { pose: onto(corners), thumbnail: this.thumbnailOf(frame) };
  }

  /** The wall's corners in this frame's pixels, if we are sure of them. */
  track(frame: Gray): Quad | undefined {
    const thumbnail = this.thumbnailOf(frame);
    const expected = this.expect(frame, thumbnail);
    let fix = this.firstFit(frame, expected && this.last ? [expected, this.last.pose] : []);
    this.blindFrames = fix ? 0 : this.blindFrames + 1;
    const coasting = this.blindFrames <= COAST_FRAMES ? expected : undefined;
    if (!fix && !coasting) {
      fix = this.firstFit(frame, this.search(frame));
      // A search takes long enough for the camera to move far, so one miss after it is a loss.
      this.blindFrames = COAST_FRAMES;
    }
    if (fix) this.searches = 0;
    const pose = fix?.pose ?? coasting;
    this.last = pose && { pose, thumbnail };
    return fix?.isSure ? cornersOf(fix.pose) : undefined;
  }

  private *search(frame: Gray): Generator<Homography> {
    const scale = SEARCH_SCALES[this.searches++ % SEARCH_SCALES.length] ?? 1;
    const small = this.shrink(frame, scale);
    for (const pose of guesses(this.vision, this.target, small))
      yield chain(pose, resizing(small, frame));
  }

  private thumbnailOf(frame: Gray): Gray {
    return even(this.shrink(frame, THUMBNAIL_SCALE), THUMBNAIL_EVEN_RADIUS_PX);
  }

  private shrink(frame: Gray, scale: number): Gray {
    const [width, height] = [Math.ceil(frame.width * scale), Math.ceil(frame.height * scale)];
    return this.vision.resize(frame, { width, height });
  }

  private firstFit(frame: Gray, poses: Iterable<Homography>): Fix | undefined {
    for (const pose of poses) {
      const fix = align(this.vision, this.target, frame, pose);
      if (fix) return fix;
    }
    return undefined;
  }

  /** The last pose, moved as the picture has moved since. Nothing if it has left the frame. */
  private expect(frame: Gray, thumbnail: Gray): Homography | undefined {
    if (this.last?.thumbnail.width !== thumbnail.width) return undefined;
    if (this.last.thumbnail.height !== thumbnail.height) return undefined;
    const shrunk = chain(this.last.pose, resizing(frame, thumbnail));
    const points = GRID.map((at) => project(shrunk, at)).filter((at) => isWithin(thumbnail, at));
    if (points.length < MIN_MOTION_POINTS) return points.length ? this.last.pose : undefined;
    const pairs = this.vision.flow(this.last.thumbnail, thumbnail, points, MOTION_HALVINGS);
    const motion = this.vision.consensus(pairs, MOTION_TOLERANCE_PX, MOTION_TRIES);
    if (!motion) return this.last.pose;
    return chain(shrunk, motion, resizing(thumbnail, frame));
  }
}

function resizing(from: Gray, to: Gray): Homography {
  return scaling(to.width / from.width, to.height / from.height);
}
