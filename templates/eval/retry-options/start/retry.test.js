import { expect, test } from "bun:test";
import { retry } from "./retry.js";

test("tries again after a failure", async () => {
  let calls = 0;
  expect(await retry(() => (++calls < 2 ? Promise.reject(new Error("busy")) : "ok"))).toBe("ok");
});
