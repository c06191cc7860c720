import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { hotModules } from "../scripts/hot-modules.ts";
import { CLIENTS } from "../src/clients/index.ts";

const SOURCE = join(import.meta.dir, "..", "src");
const ROWS = [
  ["system"],
  ["shell", "source"],
  ["clients", "programs"],
  ["project"],
  ["snapshots"],
  ["checks"],
  ["guard", "gate", "memory", "watchdog"],
  ["rounds"],
  ["undo"],
  ["hooks"],
  ["install", "headless"],
  ["cli"],
  ["main.ts"],
];

const folderOf = (path) => relative(SOURCE, path).split(sep)[0];
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));
const files = [...new Bun.Glob("**/*.ts").scanSync({ cwd: SOURCE, absolute: true })];
const imports = files.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/(?:^(?:import|export|\})[^\n"]* from |\bimport\()"([^"]+)"/gm)].map(
    ([, target]) => ({ file, target }),
  ),
);

test("imports point to lower rows only", () => {
  const upward = imports.filter(({ file, target }) => {
    if (!target.startsWith(".") || target.endsWith("package.json")) return false;
    const [from, to] = [folderOf(file), folderOf(join(dirname(file), target))];
    return from !== to && (rowOf(to) < 0 || rowOf(to) >= rowOf(from));
  });
  expect(upward).toEqual([]);
});

test.each(["citty", "consola"])("only the command line uses %s", (library) => {
  const users = imports.filter(({ target }) => target.split("/")[0] === library);
  expect([...new Set(users.map(({ file }) => folderOf(file)))]).toEqual(["cli"]);
});

test("an ordinary hook loads no library and imports nothing of node's", () => {
  const loaded = [...hotModules()];
  expect(loaded).toContain(join(SOURCE, "hooks", "quick", "settle.ts"));
  expect(loaded.filter((module) => !module.startsWith(SOURCE))).toEqual([]);
});

/** The parts that exist for Claude Code alone. */
const MAY_NAME_A_CLIENT = /^(headless\/|install\/(plugin|migration\/)|cli\/(demo\/|commands\/eval))/;
const slashed = (path) => relative(SOURCE, path).replaceAll(sep, "/");

test("a client's folder is closed to all but the list of clients", () => {
  const intruders = imports.filter(({ file, target }) => {
    const folder = /^clients\/\w+\//.exec(slashed(join(dirname(file), target)))?.[0];
    if (!folder || slashed(file).startsWith(folder) || slashed(file) === "clients/index.ts") return false;
    return folder !== "clients/claude/" || !MAY_NAME_A_CLIENT.test(slashed(file));
  });
  expect(intruders).toEqual([]);
});

/** These know a client's name as that of a program or a service, or say it in help. */
const MAY_SAY_THE_NAME = /^(clients\/|cli\/|programs\/|memory\/hints)|\.generated\.ts$/;

test("no client's files or variables are spelled out outside the clients", () => {
  const names = new RegExp(`.*(?:${CLIENTS.map(({ id }) => id).join("|")}).*`, "gi");
  const transpiler = new Bun.Transpiler({ loader: "ts" });
  const mentions = files
    .filter((file) => !MAY_NAME_A_CLIENT.test(slashed(file)) && !MAY_SAY_THE_NAME.test(slashed(file)))
    .flatMap((file) => {
      const withoutComments = transpiler.transformSync(readFileSync(file, "utf8"));
      return (withoutComments.match(names) ?? []).map((line) => `${slashed(file)}: ${line.trim()}`);
    });
  expect(mentions).toEqual([]);
});
