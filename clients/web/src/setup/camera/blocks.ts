// What a stroke does to the rectangles that games must avoid. Units are wall pixels.

import type { Point } from "../../ar/tracking/homography";

export type Block = readonly [x: number, y: number, width: number, height: number];

export function between([ax, ay]: Point, [bx, by]: Point): Block {
  return [Math.min(ax, bx), Math.min(ay, by), Math.abs(ax - bx) + 1, Math.abs(ay - by) + 1];
}

function holds([x, y, width, height]: Block, [left, top, across, down]: Block): boolean {
  return x <= left && y <= top && left + across <= x + width && top + down <= y + height;
}

/**
 * A stroke inside a block erases it. Any other stroke adds a block, and removes those it covers.
 */
export function afterStroke(blocks: Block[], stroke: Block): Block[] {
  const kept = blocks.filter((block) => !holds(block, stroke));
  if (kept.length < blocks.length) return kept;
  return [...blocks.filter((block) => !holds(stroke, block)), stroke];
}
