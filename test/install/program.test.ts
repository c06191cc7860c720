import { describe, expect, test } from "bun:test";
import { copyFileSync, cpSync, linkSync, mkdirSync, renameSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { ASSET_FOLDERS, CHECKOUT } from "../../scripts/compile.ts";
import { isOurEntry, isVersionedPath } from "../../src/install/program.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { hooksIn, SETTINGS, succeed } from "./tree.ts";

test.each([
  [["fable", "hook"], true],
  [["C:\\Users\\Zoë\\bin\\Fable.EXE", "hook"], true],
  [['"/opt/my tools/fable" hook'], true],
  [["/b/bun", "--no-env-file", "--config=/g/src/no-preloads.toml", "/g/src/main.ts", "hook"], true],
  [["bun", "/g/src/main.ts", "hook"], false],
  [["my-fable", "hook"], false],
  [["/opt/fable/other", "hook"], false],
  [["fable", "status"], false],
  [["lint && fable hook"], false],
])("is %j our entry? %p", (words, ours) => {
  expect(isOurEntry({ words, fields: {} })).toBe(ours);
});

test.each([
  ["/opt/homebrew/Cellar/fable/0.1.0/bin/fable", true],
  ["C:\\Users\\a\\AppData\\Local\\Microsoft\\WinGet\\Packages\\Fable.Fable_Microsoft.Winget.Source\\fable.exe", true],
  ["C:\\Users\\a\\AppData\\Local\\Microsoft\\WinGet\\Links\\fable.exe", false],
  ["C:\\Users\\a\\scoop\\apps\\fable\\0.1.0\\fable.exe", true],
  ["/nix/store/abc-fable-0.1.0/bin/fable", true],
  ["/home/a/.local/bin/fable", false],
])("is %s versioned? %p", (path, versioned) => {
  expect(isVersionedPath(path)).toBe(versioned);
});

function made(path) {
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** A second name for the same file is far quicker than a copy, where the file system allows one. */
function place(source, path) {
  try {
    linkSync(source, made(path));
  } catch {
    copyFileSync(source, path);
  }
  return path;
}

const commandsIn = (sandbox) => [...new Set(hooksIn(sandbox, SETTINGS.user).map(({ command }) => command))];

describe.skipIf(process.platform === "win32")("the recorded program", () => {
  test.each([
    ["brew/Cellar/fable/0.1.0/bin/fable", "brew/bin/fable", false],
    ["brew/Cellar/fable/0.1.0/bin/fable", "brew/opt/fable/bin/fable", false],
    ["Microsoft/WinGet/Packages/Fable.Fable_Source/fable", "Microsoft/WinGet/Links/fable", false],
    ["releases/0.1.0/fable", "bin/fable", true],
  ])("for %s is the link %s", (real, link, onPath) => {
    const sandbox = new Sandbox({ git: false });
    const binary = place(FABLE, join(sandbox.root, real));
    symlinkSync(binary, made(join(sandbox.root, link)));
    sandbox.run([binary, "install"], { env: { PATH: onPath ? dirname(join(sandbox.root, link)) : dirname(binary) } });
    expect(commandsIn(sandbox)).toEqual([join(sandbox.root, link)]);
  });

  test("is the bare name when a versioned folder has no link", () => {
    const sandbox = new Sandbox({ git: false });
    const binary = place(FABLE, join(sandbox.root, "WinGet/Packages/Fable.Fable_Source/fable"));
    sandbox.run([binary, "install"], { env: { PATH: dirname(binary) } });
    expect(commandsIn(sandbox)).toEqual(["fable"]);
  });

  test("follows a binary that is moved and renamed", () => {
    const sandbox = new Sandbox({ git: false });
    const [first, second] = ["downloads/fable-linux-x64", "my tools/fable"].map((path) =>
      made(join(sandbox.root, path)),
    );
    sandbox.run([place(FABLE, first), "install"]);
    expect(commandsIn(sandbox)).toEqual([first]);
    renameSync(first, second);
    expect(sandbox.fable(["doctor"]).stdout).toContain("fable-linux-x64, which does not exist");
    sandbox.run([second, "install"]);
    expect(commandsIn(sandbox)).toEqual([second]);
  });

  test("from source names neither Bun's version nor the package's, and works", () => {
    const sandbox = new Sandbox({ git: false });
    const bun = place(process.execPath, join(sandbox.root, "brew/Cellar/bun/1.5.0/bin/bun"));
    symlinkSync(bun, made(join(sandbox.root, "brew/bin/bun")));
    const stored = join(sandbox.root, "global/node_modules/.bun/fable-harness@0.1.0/node_modules/fable-harness");
    for (const name of ["src", "package.json", ...ASSET_FOLDERS])
      cpSync(join(CHECKOUT, name), join(stored, name), { recursive: true });
    symlinkSync(join(CHECKOUT, "node_modules"), join(stored, "node_modules"));
    symlinkSync(stored, join(sandbox.root, "global/node_modules/fable-harness"));
    const fable = (command) => sandbox.run([bun, join(stored, "src/main.ts"), command]);
    expect(fable("install").exitCode).toBe(0);
    expect(sandbox.read(SETTINGS.user)).not.toMatch(/Cellar|@0\.1\.0/);
    expect(fable("doctor")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("brew/bin/bun answers") });
    succeed(sandbox, "install");
    expect(commandsIn(sandbox)).toEqual([FABLE]);
  });
});
