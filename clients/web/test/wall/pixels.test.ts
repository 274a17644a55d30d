import assert from "node:assert/strict";
import { test } from "node:test";
import { unpack } from "../../src/wall/pixels";

test("brightness becomes opacity, so unlit pixels are clear", () => {
  const rgb = Uint8Array.of(0, 0, 0, 255, 10, 0, 0, 17, 51);
  const rgba = new Uint8ClampedArray(12);
  unpack(rgb, rgba);
  assert.deepEqual([...rgba], [0, 0, 0, 0, 255, 10, 0, 255, 0, 85, 255, 51]);
});
