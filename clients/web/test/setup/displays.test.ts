import assert from "node:assert/strict";
import { test } from "node:test";
import type { OutputTable } from "../../src/connection/nodes-messages";
import { added, arranged, changed, type Display, removed } from "../../src/setup/displays";
import { fromFound, isAdded, splitAddress } from "../../src/setup/leds/candidates";

const WLED = { type: "wled", host: "10.0.0.2" } as const;
const STRIP = { type: "ddp", host: "10.0.0.3", width: 8, height: 16 } as const;

function wall(): Display[] {
  const both = added(added([], "local", WLED, [16, 32]), "local", STRIP, [8, 16]);
  return both.map((display, index) => ({ ...display, id: "ab"[index] ?? "" }));
}

function regions(displays: Display[]): string {
  return displays.map(({ table }) => table?.region).join(" ");
}

test("a new display stands to the right of the rest", () => {
  assert.equal(regions(wall()), "0,0,16,32 16,0,8,16");
});

test("a new strip has a limit on its current, where a WLED has its own", () => {
  const limits = wall().map(({ table }) => table?.max_milliamps);
  assert.deepEqual(limits, [undefined, 1600]);
});

test("a turned display covers its size the other way round, clear of the rest", () => {
  assert.equal(regions(changed(wall(), "a", { ...WLED, rotation: 90 })), "0,0,32,16 32,0,8,16");
});

test("a display that is wired again takes its new size", () => {
  assert.equal(regions(changed(wall(), "b", { ...STRIP, width: 12 })), "0,0,16,32 16,0,12,16");
});

test("the wall closes up when its first display is removed", () => {
  assert.equal(regions(removed(wall(), "a")), "0,0,8,16");
});

test("nothing is closed up beside a display that its node has fixed", () => {
  const [fixed, free] = wall() as [Display, Display];
  const tiles = [[4, 4, 16, 32] as const, [20, 4, 8, 16] as const];
  assert.equal(regions(arranged([{ ...fixed, table: null }, free], tiles)), " 20,4,8,16");
});

test("a WLED that is a plain strip is sent DDP, whatever the port of its web page", () => {
  const found = { host: "10.0.0.3:81", name: "", size: null, leds: 30, universes: [] };
  assert.deepEqual(fromFound({ kind: "wled", ...found }).output, { type: "ddp", host: "10.0.0.3" });
});

test("LEDs that are on the wall are not offered again", () => {
  const offered: OutputTable[] = [WLED, STRIP, { ...STRIP, port: 4049 }, { type: "ws281x" }];
  const known = offered.map((output) => isAdded(output, "other", wall()));
  assert.deepEqual(known, [true, true, false, false]);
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
