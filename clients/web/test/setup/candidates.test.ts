import assert from "node:assert/strict";
import { test } from "node:test";
import type { OutputTable } from "../../src/connection/nodes-messages";
import { fromFound, isAdded, splitAddress } from "../../src/setup/leds/candidates";

const WLED = { type: "wled", host: "10.0.0.2" } as const;
const STRIP = { type: "ddp", host: "10.0.0.3", width: 8, height: 16 } as const;
const WALL = [WLED, STRIP, { type: "ws281x" } as const].map((output) => ({ node: "pi", output }));

test("a WLED that is a plain strip is sent DDP, whatever the port of its web page", () => {
  const found = { host: "10.0.0.3:81", name: "", size: null, leds: 30, universes: [], mac: null };
  assert.deepEqual(fromFound({ kind: "wled", ...found }).output, { type: "ddp", host: "10.0.0.3" });
});

test("LEDs that are on the wall are not offered again", () => {
  const offered: OutputTable[] = [WLED, STRIP, { ...STRIP, port: 4049 }, { type: "ws281x" }];
  const known = offered.map((output) => isAdded(output, "other", WALL));
  assert.deepEqual(known, [true, true, false, false]);
});

test("LEDs are known by another protocol, or with their usual port written out", () => {
  assert.ok(isAdded({ type: "ddp", host: WLED.host }, "pi", WALL));
  assert.ok(isAdded({ ...STRIP, port: 4048 }, "pi", WALL));
});

test("an address is read as people paste it", () => {
  const typed = [
    " 10.0.0.2 ",
    "http://wled.local/#Colors",
    "10.0.0.2:99",
    "[fd00::1]:99",
    "fd00::1",
  ];
  assert.deepEqual(typed.map(splitAddress), [
    { host: "10.0.0.2" },
    { host: "wled.local" },
    { host: "10.0.0.2", port: 99 },
    { host: "fd00::1", port: 99 },
    { host: "fd00::1" },
  ]);
});
