import assert from "node:assert/strict";
import { test } from "node:test";
import { erase, pixelsIn, unpack } from "../../src/wall/pixels";

test("a cell with no LED is clear, whatever the picture has there", () => {
  const rgba = new Uint8ClampedArray(10 * 4).fill(255);
  erase(pixelsIn(Uint8Array.of(0b1010_0000, 0b0100_0000)), rgba);
  const alphas = [...rgba].filter((_, index) => index % 4 === 3);
  assert.deepEqual(alphas, [0, 255, 0, 255, 255, 255, 255, 255, 255, 0]);
});

test("brightness becomes opacity, so unlit pixels are clear", () => {
  const rgb = Uint8Array.of(0, 0, 0, 255, 10, 0, 0, 17, 51);
  const rgba = new Uint8ClampedArray(12);
  unpack(rgb, rgba);
  assert.deepEqual([...rgba], [0, 0, 0, 0, 255, 10, 0, 255, 0, 85, 255, 51]);
});
