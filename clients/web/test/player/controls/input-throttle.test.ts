import assert from "node:assert/strict";
import { test } from "node:test";
import type { Value } from "../../../src/connection/protocol";
import { InputThrottle } from "../../../src/player/controls/input-throttle";
import { FakeClock } from "../../fake-clock";

function setUp() {
  const clock = new FakeClock();
  const sent: (Value | null)[] = [];
  return { clock, sent, throttle: new InputThrottle((_, value) => sent.push(value) > 0, clock) };
}

test("a second of movement is about thirty messages, from the first value to the last", () => {
  const { clock, sent, throttle } = setUp();
  for (let ms = 0; ms <= 1000; ms++) clock.at(ms, () => throttle.move("dial", ms / 1000));
  clock.runUntil(2000);
  assert.deepEqual([sent.length, sent[0], sent.at(-1)], [32, 0, 1]);
});

test("two quick turns both leave at once", () => {
  const { sent, throttle } = setUp();
  throttle.edge("stick", [0, 0]);
  throttle.move("stick", [0.9, 0]);
  throttle.move("stick", [1, 0.1]);
  throttle.move("stick", [0, 1]);
  assert.equal(sent.join(" "), "0,0 0.9,0 0,1");
});

test("a thumb trembling on a diagonal stays far below the server's limit", () => {
  const { clock, sent, throttle } = setUp();
  for (let ms = 0; ms < 1000; ms++) {
    clock.at(ms, () => throttle.move("stick", ms % 2 ? [0.7, 0.6] : [0.6, 0.7]));
  }
  clock.runUntil(2000);
  assert.ok(sent.length < 100, `${sent.length} messages`);
  assert.deepEqual(sent.at(-1), [0.7, 0.6]);
});

test("every tap is sent, though its value is the same", () => {
  const { sent, throttle } = setUp();
  throttle.edge("stick", [0, 0]);
  throttle.edge("stick", [0, 0]);
  assert.equal(sent.length, 2);
});

test("movement that was waiting never follows the release", () => {
  const { clock, sent, throttle } = setUp();
  throttle.move("stick", [0.9, 0]);
  throttle.move("stick", [1, 0]);
  throttle.edge("stick", [0, 0]);
  clock.runUntil(1000);
  assert.equal(sent.join(" "), "0.9,0 0,0");
});

test("clearing drops what was waiting", () => {
  const { clock, sent, throttle } = setUp();
  throttle.move("dial", 0.1);
  throttle.move("dial", 0.2);
  throttle.clear();
  clock.runUntil(1000);
  assert.deepEqual(sent, [0.1]);
});

test("in a crowd, movement keeps to the rate that the server asks for, even as it turns", () => {
  const { clock, sent, throttle } = setUp();
  throttle.hz = 5;
  for (let ms = 0; ms < 1000; ms++) {
    clock.at(ms, () => throttle.move("stick", [ms % 2 ? 1 : -1, ms / 1000]));
  }
  clock.runUntil(2000);
  assert.deepEqual([sent.length, sent.at(-1)], [6, [1, 0.999]]);
});

test("in a crowd, a press goes at once, behind the aim that was waiting", () => {
  const { sent, throttle } = setUp();
  throttle.hz = 5;
  throttle.move("dial", 0.1);
  throttle.move("dial", 0.2);
  for (const isDown of [true, false, true]) throttle.edge("fire", isDown);
  assert.deepEqual(sent, [0.1, 0.2, true, false, true]);
});
