import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { OwnerApi } from "../../src/connection/owner-api";

function answering(context: TestContext, status: number, text: string): Request[] {
  const requests: Request[] = [];
  context.mock.method(globalThis, "fetch", async (path: string, init: RequestInit) => {
    requests.push(new Request(`http://wall.invalid${path}`, init));
    return new Response(text, { status });
  });
  return requests;
}

test("the token goes in the Authorization header", async (context) => {
  const requests = answering(context, 200, "{}");
  await new OwnerApi("token").call("GET", "status");
  assert.equal(requests[0]?.headers.get("Authorization"), "Bearer token");
});

test("a file is sent as it is, and anything else as JSON", async (context) => {
  const requests = answering(context, 200, "{}");
  await new OwnerApi("key").call("POST", "a", new Blob(["0,1"]));
  await new OwnerApi("key").call("POST", "b", { code: "1" });
  const bodies = await Promise.all(requests.map((request) => request.text()));
  assert.deepEqual(bodies, ["0,1", '{"code":"1"}']);
});

test("a refusal carries the server's field and reason", async (context) => {
  answering(
    context,
    409,
    '{"field": "wall.width", "reason": "a flag sets this.", "code": "locked"}',
  );
  const refusal = { field: "wall.width", reason: "a flag sets this.", code: "locked" };
  await assert.rejects(new OwnerApi("key").call("PATCH", "settings", {}), refusal);
});

test("a proxy's error page becomes a refusal too", async (context) => {
  answering(context, 502, "<h1>Bad Gateway</h1>");
  await assert.rejects(new OwnerApi("key").call("GET", "status"), { field: "", reason: /502/ });
});

test("so does a server that is away", async (context) => {
  context.mock.method(globalThis, "fetch", () => Promise.reject(new TypeError("Failed to fetch")));
  await assert.rejects(new OwnerApi("key").call("GET", "status"), { code: "no_answer" });
});
