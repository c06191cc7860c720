import assert from "node:assert/strict";
import { test } from "node:test";
import { retry } from "./retry.js";

test("tries again after a failure", async () => {
  let calls = 0;
  assert.equal(await retry(() => (++calls < 2 ? Promise.reject(new Error("busy")) : "ok")), "ok");
});
