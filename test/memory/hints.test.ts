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
  "Help me decide between REST and GraphQL",
  "How should we structure the caching layer?",
  "It works on my machine but not on staging",
  "Requests randomly time out under load",
  "The root cause is still unknown",
  "Find out what the root cause is and fix it",
  "Add logging and figure out why memory keeps growing",
  "Which is better here, optimistic or pessimistic locking?",
  "What's causing the latency spikes?",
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
  "Bump TypeScript to 5.6",
  "How do I add a domain in the Vercel dashboard?",
  "Upgrade lodash to the latest",
  "What's new in Go 1.23?",
  "Add refunds with the Stripe API",
  "Update eslint to v9",
  "How do I send mail with the SendGrid API?",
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
  "把按钮改成蓝色",
  "The test is flaky, so skip it for now",
  "The root cause was the missing await, please add it",
  "Move the node to 3 levels deep",
  'Commit with the message "fix race condition in queue"',
  "Write a changelog entry for the memory leak fix",
  "Write a Python 3 script that renames the photos",
  "Create a new API for comments",
  "Add a link to the admin console",
  "Release the new version of our package",
  "It is deprecated, so remove it",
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

test("a background task's report gets no hint", () => {
  const session = new Session(new Sandbox());
  expect(session.prompt("<task-notification>the flaky test failed</task-notification>").stdout).toBe("");
});

test.each([
  "Implement the following plan:\n\nThe root cause is a race condition in the queue.",
  "# Fix the flaky upload\n\nFind the root cause, then weigh the trade-offs.",
  "Review this change.\n## Criteria\nName the trade-offs.",
  "You are a code reviewer. Weigh the pros and cons of this diff.",
  "<instructions>\nFind the root cause of the failure.\n</instructions>",
])("a plan or a program's prompt gets no hint: %j", (prompt) => {
  expect(hintsFor(prompt)).toEqual([]);
});
