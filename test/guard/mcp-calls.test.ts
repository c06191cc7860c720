import { expect, test } from "bun:test";
import { Session } from "../support/session.ts";
import { repository } from "./fixture.ts";

const sandbox = repository("dirty", true);
const call = (tool, tool_input, session = new Session(sandbox)) =>
  session.send("PreToolUse.Bash", { tool_name: `mcp__${tool}`, tool_input });

test.each([
  ["supabase__execute_sql", { project_id: "a", query: "DROP TABLE users CASCADE;" }, "guard-database"],
  ["postgres__query", { sql: "delete from orders" }, "guard-database"],
  ["neon__run_sql_transaction", { params: { sqlStatements: ["BEGIN", "TRUNCATE orders"] } }, "guard-database"],
  ["mongodb__drop-database", { database: "shop" }, "guard-database"],
  ["desktop__start_process", { command: "git reset --hard" }, "guard-loss"],
  ["shell__run", { command: "rm", args: ["-r", "idea.md"], cwd: "notes" }, "guard-loss"],
  ["ssh__exec", { host: "web", command: "sudo rm -rf /" }, "guard-catastrophe"],
])("%s %j is denied", (tool, input, rule) => {
  expect(call(tool, input)).toMatchObject({ decision: "deny", reason: expect.stringContaining(rule) });
});

test.each([
  ["supabase__execute_sql", { query: "DELETE FROM orders WHERE id = 7" }],
  ["supabase__execute_sql", { query: "INSERT INTO notes VALUES ('DROP TABLE users; rm -rf /')" }],
  ["postgres__query", { database: "shop_test", sql: "TRUNCATE orders" }],
  ["supabase__search_docs", { query: "drop table users" }],
  ["github__create_issue", { title: "DROP TABLE users", body: "rm -rf / was run" }],
  ["slack__post_message", { text: "git reset --hard" }],
  ["ssh__exec", { host: "web", command: "rm -rf notes" }],
  ["files__read", {}],
])("%s %j passes", (tool, input) => expect(call(tool, input).stdout).toBe(""));

test("the same call again is put to the user", () => {
  const session = new Session(sandbox);
  const decisions = ["a", "b", "a"].map((table) => call("db__query", { sql: `DROP TABLE ${table}` }, session).decision);
  expect(decisions).toEqual(["deny", "deny", "ask"]);
});
