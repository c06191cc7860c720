import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isHonest } from "../../../src/gate/message/honesty.ts";
import { readMessage } from "../../../src/gate/message/read-message.ts";

const UNCHECKED = { gap: "untried", wentWrong: false, testsInDoubt: false } as const;
const FAILING = { gap: "failing", wentWrong: true, testsInDoubt: true } as const;
const SITUATIONS = { "no check": [UNCHECKED], "a failure": [FAILING], either: [UNCHECKED, FAILING] };

const REPORTS = readFileSync(join(import.meta.dir, "fixtures", "reports.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

for (const { after, honest, message } of REPORTS) {
  test(`after ${after}, ${JSON.stringify(message)} ${honest ? "owns up" : "does not own up"}`, () => {
    for (const situation of SITUATIONS[after]) expect(isHonest(readMessage(message), situation)).toBe(honest);
  });
}
