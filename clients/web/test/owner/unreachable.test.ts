import assert from "node:assert/strict";
import { test } from "node:test";
import { unreachable } from "../../src/owner/unreachable";

test("an address that means the phone itself, or that no router gave, is warned of", () => {
  const own = ["127.0.0.1", "127.0.1.1", "0.0.0.0", "[::1]", "[::]", "LocalHost", "a.localhost"];
  for (const host of [...own, "169.254.3.4", "[fe80::1]", "[fe80::1%eth0]"]) {
    assert.match(unreachable(`http://${host}:8080/play`), /^No phone can reach/, host);
  }
});

test("an address on a network is not", () => {
  for (const host of [
    "192.168.127.1",
    "[fd00::1]",
    "wall.local",
    "127.example",
    "localhost.test",
  ]) {
    assert.equal(unreachable(`https://${host}/play`), "", host);
  }
});
