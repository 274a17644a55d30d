// Tells one tile from the next. A pose that has slipped by a whole tile matches nearly as well as
// the true one, so it is judged on what is left of the picture once all that repeats is taken out.

import { blur, type Gray, isWithin, MID_GRAY } from "./gray";
import type { Point } from "./homography";
import type { Vision } from "./vision";

/** A shift is a repeat if the picture correlates this well with itself so shifted. */
const MIN_LIKENESS = 0.5;
const NEAR_BEST_SHARE = 0.85;
const MOST_REPEATS = 24;

/** The shifts that lay an evened picture nearly on itself, as fractions of its size. */
export function findRepeats(vision: Vision, picture: Gray): Point[] {
  const reach = { width: picture.width >> 2, height: picture.height >> 2 };
  const scores = vision.selfLikeness(picture, reach);
  const score = (x: number, y: number) =>
    scores[(y + reach.height) * (2 * reach.width + 1) + x + reach.width] ?? 0;
  const summit = (before: number, at: number, after: number) =>
    (after - before) / (2 * (2 * at - before - after));
  const peaks: { shift: Point; likeness: number }[] = [];
  for (let y = 1 - reach.height; y < reach.height; y++) {
    for (let x = 1 - reach.width; x < reach.width; x++) {
      const likeness = score(x, y);
      const [left, right] = [score(x - 1, y), score(x + 1, y)];
      const [up, down] = [score(x, y - 1), score(x, y + 1)];
      if ((x || y) && likeness > Math.max(MIN_LIKENESS, left, right, up, down)) {
        const [dx, dy] = [x + summit(left, likeness, right), y + summit(up, likeness, down)];
        peaks.push({ shift: [dx / picture.width, dy / picture.height], likeness });
      }
    }
  }
  const best = Math.max(...peaks.map(({ likeness }) => likeness));
  // The shortest are kept, as a pose seldom slips far.
  return peaks
    .filter(({ likeness }) => likeness > best * NEAR_BEST_SHARE)
    .map(({ shift }) => shift)
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))
    .slice(0, MOST_REPEATS);
}

/** An evened picture, minus the part of it that its repeats predict. */
export function uniquePart(picture: Gray, repeats: readonly Point[]): Float32Array {
  const { data, width, height } = picture;
  const typical = new Float32Array(data.length);
  let [shared, power] = [0, 1];
  for (let at = 0; at < data.length; at++) {
    let [sum, count] = [0, 0];
    for (const shift of repeats) {
      const x = (at % width) + shift[0] * width;
      const y = Math.floor(at / width) + shift[1] * height;
      if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) continue;
      sum += between(picture, x, y) - MID_GRAY;
      count++;
    }
    const mean = count && sum / count;
    typical[at] = mean;
    shared += mean * ((data[at] ?? 0) - MID_GRAY);
    power += mean * mean;
  }
  const rest = typical.map((mean, at) => (data[at] ?? 0) - MID_GRAY - (mean * shared) / power);
  // Sharp edges never cancel exactly, and what is left of them would repeat.
  return blur(blur(rest, picture, 2), picture, 1);
}

function between({ data, width }: Gray, x: number, y: number): number {
  const at = Math.floor(y) * width + Math.floor(x);
  const row = (start: number) =>
    (data[start] ?? 0) * (1 - (x % 1)) + (data[start + 1] ?? 0) * (x % 1);
  return row(at) * (1 - (y % 1)) + row(at + width) * (y % 1);
}

/**
 * Near 1 if `view`, moved by `shift`, has as much of the picture's unique part as of the rest, and
 * near 0 if it has only what repeats. It looks within `radius` of each of the view's `points`.
 */
export function identity(
  { picture, unique }: { picture: Gray; unique: Float32Array },
  view: Gray,
  points: readonly Point[],
  radius: number,
  shift: Point = [0, 0],
): number {
  const { data, width, height } = picture;
  const [dx, dy] = [Math.round(shift[0] * width), Math.round(shift[1] * height)];
  let [seenUnique, ownUnique, seenAll, ownAll] = [0, 1, 1, 1];
  for (const [px, py] of points) {
    if (!isWithin(view, [px, py], radius + 1)) continue;
    if (!isWithin(picture, [px - dx, py - dy], radius + 1)) continue;
    for (let y = Math.floor(py) - radius; y <= py + radius; y++) {
      for (let x = Math.floor(px) - radius; x <= px + radius; x++) {
        const at = (y - dy) * width + x - dx;
        const seen = (view.data[y * width + x] ?? 0) - MID_GRAY;
        const own = (data[at] ?? 0) - MID_GRAY;
        seenUnique += seen * (unique[at] ?? 0);
        ownUnique += own * (unique[at] ?? 0);
        seenAll += seen * own;
        ownAll += own * own;
      }
    }
  }
  return seenAll > 1 ? seenUnique / ownUnique / (seenAll / ownAll) : 0;
}
