import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync, deflateSync } from "node:zlib";
import { ClipPictures } from "../../src/replay/clip-pictures";

const whole = (red: number) => new Uint8Array(deflateSync(Uint8Array.of(red, 0, 0))).buffer;
const redder = new Uint8Array(deflateRawSync(Uint8Array.of(0x80, 1, 0, 0))).buffer;

test("a clip has the right picture wherever it is sought from", () => {
  const pictures = new ClipPictures({
    frames: [0, 3].map((at) => [at, whole(10 * at)]),
    changes: [1, 2, 4, 5].map((at) => [at, redder]),
  });
  const moments = [0, 0.5, 1, 1, 2.5, 4, 9, 4.5, 1.5, 3, 0];
  const reds = moments.map((seconds) => pictures.at(seconds)?.[0]);
  assert.deepEqual(reds, [0, 0, 1, 1, 2, 31, 32, 31, 1, 30, 0]);
});
