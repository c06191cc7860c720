import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { hotModules } from "../scripts/hot-modules.ts";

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
const imports = [...new Bun.Glob("**/*.ts").scanSync({ cwd: SOURCE, absolute: true })].flatMap((file) =>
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
const MAY_NAME_A_CLIENT = /^(headless\/|install\/(plugin|migration\/)|memory\/init\/|cli\/(demo\/|commands\/eval))/;
const slashed = (path) => relative(SOURCE, path).replaceAll(sep, "/");

test("a client's folder is closed to all but the list of clients", () => {
  const intruders = imports.filter(({ file, target }) => {
    const folder = /^clients\/\w+\//.exec(slashed(join(dirname(file), target)))?.[0];
    if (!folder || slashed(file).startsWith(folder) || slashed(file) === "clients/index.ts") return false;
    return folder !== "clients/claude/" || !MAY_NAME_A_CLIENT.test(slashed(file));
  });
  expect(intruders).toEqual([]);
});
