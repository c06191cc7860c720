import { expect, test } from "bun:test";
import { hintsFor } from "../../src/memory/hints.ts";
import { Sandbox } from "../support/sandbox.ts";
import { Session } from "../support/session.ts";

test.each([
  "Find the root cause of the double charge",
  "The upload test fails intermittently on CI",
  "Why does the worker crash after an hour?",
  "I can’t figure out why the totals differ",
  "That fix didn't work, it still fails",
  "What are the trade-offs between polling and a queue here?",
  "Design the architecture for multi-tenant billing",
  "Should we use Postgres or DynamoDB for the event store?",
  "帮我找出死锁的根本原因",
])("deep: %s", (prompt) => {
  expect(hintsFor(prompt)).toEqual(["hint-deepthink"]);
});

test.each([
  "Upgrade to React 19",
  "What is the latest version of Django?",
  "Migrate the router from v5 to v6",
  "Is componentWillMount deprecated?",
  "How do I create a refund with the Stripe API?",
  "Where is conditional access in the Entra admin center?",
  "Set this up with Next.js 15",
  "把依赖升级到最新版本",
])("sources: %s", (prompt) => {
  expect(hintsFor(prompt)).toEqual(["hint-sources"]);
});

test.each([
  "Fix the typo in the README",
  "Add a --version flag",
  "Add an API endpoint that lists users",
  "Bump the version to 1.2.0",
  "Show me the latest version of the file",
  "Do the next 3 cards",
  "Why is this function called twice?",
  "Rename `deadlock` in src/flaky/root-cause.ts",
  "Remove the console.log calls",
  "Add a docs/architecture.md link",
  "Write a python script that counts lines",
  "/fable-deepthink find the root cause",
  "<task-notification>the flaky test failed</task-notification>",
  "把按钮改成蓝色",
])("ordinary: %s", (prompt) => {
  expect(hintsFor(prompt)).toEqual([]);
});

test("each hint is one line, once a session", () => {
  const sandbox = new Sandbox();
  const session = new Session(sandbox);
  expect(session.prompt("Find the root cause").forModel).toMatch(/^.*fable-deepthink.*$/);
  expect(session.prompt("Find the root cause in React 19").forModel).toMatch(/^fable \[hint-sources\].*$/);
  expect(session.prompt("Find the root cause in React 19").stdout).toBe("");
  expect(new Session(sandbox).prompt("Find the root cause").forModel).toContain("fable-deepthink");
});
