// Turns a rough pose into an exact one, or rejects it.
//
// The frame is straightened by the rough pose, so that it should look like the target; optical flow
// from the target then measures what is left. Every frame is compared with the photo itself and not
// with the frame before, so errors never add up.

import { even, type Gray, isWithin, likeness } from "./gray";
import {
  chain,
  cornersOf,
  type Homography,
  invert,
  leverage,
  type Point,
  project,
  shifting,
} from "./homography";
import { distance, gap, isFacing, span } from "./quad";
import { identity } from "./repeats";
import { EVEN_RADIUS_PX, type Level, PATCH_RADIUS_PX, type Target } from "./target";
import type { Vision } from "./vision";

export interface Fix {
  pose: Homography;
  /** False if too little of the target is seen to place all four corners. */
  isSure: boolean;
}

const MOST_PASSES = 4;
/** A pass that moves a corner further than this saw a distorted picture, and is repeated. */
const SETTLED_PX = 3;
const FLOW_HALVINGS = 1;
const MIN_LIKENESS = 0.55;
const TOLERANCE_PX = 1.5;
const RANSAC_TRIES = 150;
const MIN_POINTS = 12;
/** Of the points in the frame, the share that must be recognised. The rest may be hidden. */
const MIN_SHARE = 0.25;
const MIN_IDENTITY = 0.75;
/** Neighbouring tiles may share a stain, so a pose that scores less is compared with theirs. */
const CLEAR_IDENTITY = 0.9;
const RIVAL_LEAD = 0.2;
/** Blur misleads all the points alike, so their scatter understates the error by about this. */
const BIAS_PX = 0.5;
/**
 * A fix is unsure if its worst corner's likely error exceeds both of these: pixels, and a share of
 * the wall's size.
 */
const MAX_DOUBT_PX = 1.2;
const MAX_DOUBT_SHARE = 0.003;

export function align(
  vision: Vision,
  target: Target,
  frame: Gray,
  rough: Homography,
): Fix | undefined {
  let pose = rough;
  for (let pass = 0; pass < MOST_PASSES && isFacing(cornersOf(pose)); pass++) {
    const level = levelFor(target, pose);
    const seen = measure(vision, level, frame, pose);
    if (!seen) return undefined;
    const corners = cornersOf(seen.pose);
    const movedPx = gap(cornersOf(pose), corners);
    pose = seen.pose;
    const doubtPx =
      (seen.errorPx + BIAS_PX) * leverage(seen.points.map((at) => project(level.toWall, at)));
    if (movedPx > SETTLED_PX + 3 * doubtPx) continue;
    if (seen.share < MIN_SHARE) return undefined;

    const scoreAt = (shift?: Point) =>
      identity(level, seen.view, seen.inFrame, PATCH_RADIUS_PX, shift);
    const own = target.repeats.length ? scoreAt() : 1;
    const rivals = own < CLEAR_IDENTITY ? target.repeats.map((shift) => scoreAt(shift)) : [];
    const best = Math.max(...rivals);
    if (best < Math.max(MIN_IDENTITY, own + RIVAL_LEAD)) {
      const isSure = doubtPx < Math.max(MAX_DOUBT_PX, MAX_DOUBT_SHARE * span(corners));
      return own > MIN_IDENTITY ? { pose, isSure } : undefined;
    }
    // The right pattern but the wrong tile: step to the one that fits.
    const [x, y] = target.repeats[rivals.indexOf(best)] ?? [0, 0];
    const step = shifting(x * level.picture.width, y * level.picture.height);
    pose = chain(invert(level.toWall), step, level.toWall, pose);
  }
  return undefined;
}

/** The level nearest in size to what the camera sees. */
function levelFor({ levels }: Target, pose: Homography): Level {
  const seenPx = span(cornersOf(pose));
  const misfit = ({ toWall }: Level) =>
    Math.abs(Math.log(span(cornersOf(invert(toWall))) / seenPx));
  return levels.reduce((best, level) => (misfit(level) < misfit(best) ? level : best));
}

function measure(vision: Vision, level: Level, frame: Gray, rough: Homography) {
  const toFrame = chain(level.toWall, rough);
  const inFrame = level.points.filter((at) =>
    isWithin(frame, project(toFrame, at), PATCH_RADIUS_PX),
  );
  if (inFrame.length < MIN_POINTS) return undefined;
  const view = even(vision.warp(frame, toFrame, level.picture), EVEN_RADIUS_PX);
  const pairs = vision
    .flow(level.picture, view, inFrame, FLOW_HALVINGS)
    .filter(
      ([from, to]) => likeness(level.picture, from, view, to, PATCH_RADIUS_PX) > MIN_LIKENESS,
    );
  if (pairs.length < MIN_POINTS) return undefined;
  const correction = vision.consensus(pairs, TOLERANCE_PX, RANSAC_TRIES);
  if (!correction) return undefined;
  const agreed = pairs.filter(
    ([from, to]) => distance(project(correction, from), to) < TOLERANCE_PX,
  );
  if (agreed.length < MIN_POINTS) return undefined;

  const corrected = chain(correction, toFrame);
  const missesPx = agreed.map(([from, to]) =>
    distance(project(corrected, from), project(toFrame, to)),
  );
  return {
    pose: chain(invert(level.toWall), corrected),
    errorPx: Math.hypot(...missesPx) / Math.sqrt(2 * agreed.length - 8),
    points: agreed.map(([from]) => from),
    share: agreed.length / inFrame.length,
    inFrame,
    view: vision.warp(view, correction, view),
  };
}
