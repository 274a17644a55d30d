import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateRawSync, deflateSync } from "node:zlib";
import { Held } from "../../src/connection/held";

const pixels = new Uint8Array(deflateSync(new Uint8Array(6).fill(9))).buffer;
const diff = (...plain: number[]) => new Uint8Array(deflateRawSync(Uint8Array.from(plain))).buffer;

test("a change adds to the marked pixels, and leaves the earlier picture alone", () => {
  const held = new Held();
  const before = held.takeState({ tick: 1, pixels });
  const after = held.takeChange({ tick: 2, diff: diff(0x40, 1, 0, 255) });
  assert.deepEqual([...before.rgb, ...after.rgb], [9, 9, 9, 9, 9, 9, 9, 9, 9, 10, 9, 8]);
});

test("a change that does not fit is refused", () => {
  const held = new Held();
  assert.throws(() => held.takeChange({ tick: 1, diff: diff(0) }), /before any picture/);
  held.takeState({ tick: 1, pixels });
  assert.throws(() => held.takeChange({ tick: 2, diff: diff(0xc0, 1, 1, 1) }), /does not fit/);
});

test("a show keeps the fields and the rows that have not changed", () => {
  const held = new Held();
  const owl = { seat: 4, name: "Owl", color: [1, 2, 3] as const, score: 0, bot: false };
  held.takeShow({ phase: "play", winner: 4, players: [owl] });
  held.takeShow({ players: [{ ...owl, seat: 1, name: "Eel" }, [4, 7]] });
  const { phase, winner, players } = held.takeShow({ winner: null });
  assert.deepEqual([phase, winner, players[1]], ["play", null, { ...owl, score: 7 }]);
});
