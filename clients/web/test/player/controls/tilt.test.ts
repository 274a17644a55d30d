import assert from "node:assert/strict";
import { test } from "node:test";
import { fromLean } from "../../../src/player/controls/dial";
import { downhill } from "../../../src/player/controls/tilt";

function dial(beta: number, gamma: number, screenAngle: number, wraps = false) {
  return fromLean(downhill(beta, gamma, screenAngle), wraps)?.toFixed(2);
}

test("lowering the screen's right edge moves a slider right, whichever way up the phone is", () => {
  assert.deepEqual([dial(0, 30, 0), dial(30, 0, 90), dial(-30, 0, 270)], ["1.00", "1.00", "1.00"]);
});

test("a phone that is only raised towards the face leaves a slider in the middle", () => {
  assert.deepEqual([dial(60, 0, 0), dial(0, -60, 90)], ["0.50", "0.50"]);
});

test("a ring points downhill, and nowhere while the phone lies flat", () => {
  const values = [dial(0, 20, 0, true), dial(20, 0, 0, true), dial(3, 3, 0, true)];
  assert.deepEqual(values, ["0.25", "0.50", undefined]);
});
