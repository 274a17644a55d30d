import assert from "node:assert/strict";
import { test } from "node:test";
import type { Hour } from "../../../src/connection/scores-messages";
import { dayOf, localTime, stretches } from "../../../src/operator/record/local-time";

const seconds = (time: string) => Date.parse(time) / 1000;

/** An hour with one visitor, from a time with its zone. */
function hour(time: string): Hour {
  const tally = { visitors: 1, rounds: 0, turns: 0, mean_wait_s: 0, longest_wait_s: 0, games: {} };
  return { ...tally, start: seconds(time), local: time.slice(0, 16).replace("T", " ") };
}

test("a time is the wall's, also across a change of the clocks", () => {
  const hours = [hour("2026-10-25T02:00+02:00"), hour("2026-10-25T02:00+01:00")];
  const times = ["00:40", "01:10", "23:30"].map((utc) => seconds(`2026-10-25T${utc}Z`));
  assert.deepEqual(
    times.map((at) => localTime(at, hours)),
    ["2026-10-25 02:40", "2026-10-25 02:10", "2026-10-26 00:30"],
  );
});

test("a day is written short", () => {
  assert.deepEqual(["2026-08-01 23:00", "2026-07-31"].map(dayOf), ["Sat 1 Aug", "Fri 31 Jul"]);
});

test("a quiet hour is plotted as nothing, and the day between two nights is left out", () => {
  const times = ["07-31T23", "08-01T01", "08-01T18"];
  const found = stretches(times.map((time) => hour(`2026-${time}:00+05:45`)));
  assert.deepEqual(
    found.map((stretch) => stretch.map(({ local, visitors }) => `${local.slice(11)} ${visitors}`)),
    [["23:00 1", "00:00 0", "01:00 1"], ["18:00 1"]],
  );
});
