import assert from "node:assert/strict";
import { test } from "node:test";
import { type Load, parseAmps, verdict } from "../../src/setup/power/supply";

function fed(leds: number, milliamps: number, limited_to: number): Load {
  return { leds, milliamps, limit_from: "supply", report: { limited_to } };
}

test("amps are read as people type them", () => {
  const typed = ["10", " 2,5 ", "2.5A", "60 amps", "2000 mA", ".5"];
  assert.deepEqual(typed.map(parseAmps), [10, 2.5, 2.5, 60, 2, 0.5]);
});

test("volts, watts and an unclear comma are not taken for amps", () => {
  for (const typed of ["5 V", "100W", "1,000", "-3", "0", "1e3", "99999", ""])
    assert.ok(Number.isNaN(parseAmps(typed)), typed);
});

test("4,000 mA is said to leave 64x64 dark", () => {
  assert.match(verdict([fed(4096, 4000, 0)]).text, /leaves the wall dark: 4,096 LEDs draw 4.1\sA/);
});

test("the limit is blamed only while it dims the picture", () => {
  assert.match(
    verdict([fed(1024, 4000, 0.4)]).text,
    /limit is what dims the wall.* 40% of its light/,
  );
  assert.equal(verdict([fed(1024, 4000, 1)]).isWarning, false);
});

test("new LEDs are said to be waiting for their supply", () => {
  const { text } = verdict([{ ...fed(256, 1600, 1), limit_from: "first" }]);
  assert.match(text, /Held to 1.6\sA until you enter the supply/);
});

test("no limit is claimed for a supply while one of its displays has none", () => {
  const { text, share } = verdict([fed(256, 1600, 1), { ...fed(100, 0, 1), milliamps: null }]);
  assert.deepEqual(
    [text, share],
    ["No supply is entered. All white would draw 7.7\u00a0A.", undefined],
  );
});
