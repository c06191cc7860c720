import { expect, test } from "bun:test";
import { shownData } from "../../src/watchdog/stalls.ts";

test("a secret in a beat's data stays hidden wherever the data is cut", () => {
  const job = { data: { note: `using ghp_${"Zq7".repeat(12)} for the upload` } };
  for (let limit = 10; limit < 80; limit++) expect(shownData(job, limit)).not.toContain("Zq7");
  expect(shownData(job, 80)).toContain("for the upload");
});
