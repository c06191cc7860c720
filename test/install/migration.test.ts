import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { kitsAtWork, withoutKits } from "../../src/install/migration/migration.ts";
import { readAsset } from "../../src/system/self.ts";
import { Sandbox } from "../support/sandbox.ts";
import { hooksIn, OTHER_HOOK, readJson, SETTINGS, succeed, treeOf } from "./tree.ts";

const hook = (command, args?) => ({ type: "command", command, args });
const settingsWith = (...hooks) => ({ hooks: { Stop: [{ hooks }] } });
const CLOSE_GUARD = hook("python3 /home/a b/.claude/skills/fable-mode/hooks/fable_close_guard.py");
const ON_STOP = hook("powershell.exe", ["-NoProfile", "-File", "C:\\Users\\a\\.claude\\fable\\hooks\\on-stop.ps1"]);

test.each([
  ["fable-mode", CLOSE_GUARD],
  ["fable-mode", hook("python3 /opt/kit/hooks/fable_watchdog_monitor.py")],
  ["fable-mode", hook("python3 /opt/kit/hooks/fable_pdca_plan.py")],
  ["fable-process", hook('bash "$CLAUDE_PROJECT_DIR/hooks/verify-gate.sh"')],
  ["fableathome", ON_STOP],
  ["fable-class", hook("node /opt/kit/pre-tool-use-memory-guard.mjs")],
  ["hardmode", hook("python3 ~/.claude/hooks/stop-claim-audit.py || true")],
])("%s is known by %j, and its neighbour in the group stays", (kit, entry) => {
  expect(kitsAtWork(settingsWith(OTHER_HOOK, entry))).toEqual([expect.stringMatching(`^${kit} \\(.* on Stop\\)$`)]);
  for (const hooks of [
    [OTHER_HOOK, entry],
    [entry, OTHER_HOOK],
  ]) {
    expect(withoutKits(JSON.stringify(settingsWith(...hooks), undefined, 2))).toBe(
      JSON.stringify(settingsWith(OTHER_HOOK), undefined, 2),
    );
  }
});

test.each([
  hook("bash hooks/my-verify-gate.sh"),
  hook("bash hooks/verify-gate.sh.bak"),
  hook("python3 hooks/fable_notes.py"),
  hook("powershell.exe", ["-File", "C:\\tools\\hooks\\on-stop.ps1"]),
  hook("fable", ["hook"]),
])("%j is no kit's", (entry) => {
  expect(
    kitsAtWork({ ...settingsWith(entry), enabledPlugins: { "hardmode@hardmode": false, "hardmode-x@y": true } }),
  ).toEqual([]);
});

function withEveryKit() {
  const plugins = { "hardmode@hardmode": true, "fable-process@fable-process": true, "other@market": true };
  const sandbox = new Sandbox({
    files: {
      [SETTINGS.project]: JSON.stringify(settingsWith(hook("node /kit/stop-self-review.mjs"), OTHER_HOOK)),
      ".claude/workflows/fable-class.js": "// the kit's\n",
      ".fable/LEDGER.md": "- [ ] one\n",
    },
  });
  const user = {
    ...settingsWith(CLOSE_GUARD, ON_STOP),
    enabledPlugins: plugins,
    outputStyle: "fable-process",
    effortLevel: "high",
  };
  sandbox.write(SETTINGS.user, JSON.stringify(user, undefined, 2));
  for (const name of ["agents/fable-critic.md", "agents/fable-historian.md", "skills/fable-mode/SKILL.md"]) {
    sandbox.write(`../.claude/${name}`, "the kit's\n");
  }
  sandbox.write("../.claude/CLAUDE.md", "Mine.\n# >>> fableathome >>>\n@fable/core.md\n# <<< fableathome <<<\n");
  return sandbox;
}

const KIT_NAMES = ["fable-mode", "fable-process", "fableathome", "fable-class", "hardmode"];

test("a plain install names all five kits and touches none", () => {
  const sandbox = withEveryKit();
  const before = treeOf(sandbox.home);
  const { stderr } = succeed(sandbox, "install");
  for (const kit of KIT_NAMES) expect(stderr).toContain(`\n  ${kit} (`);
  expect(stderr).toContain("fire twice. `fable install --migrate`");
  expect(stderr).toMatch(/fableathome \(its doctrine\) in .*CLAUDE\.md/);
  expect(sandbox.read("../.claude/agents/fable-critic.md")).toBe("the kit's\n");
  succeed(sandbox, "install --migrate --dry-run");
  succeed(sandbox, "uninstall");
  expect(treeOf(sandbox.home)).toEqual(before);
});

test.each([false, true])(
  "--migrate unhooks exactly those, after a backup (installed before: %p)",
  (installedBefore) => {
    const sandbox = withEveryKit();
    if (installedBefore) succeed(sandbox, "install");
    const replaced = [
      SETTINGS.user,
      SETTINGS.project,
      "../.claude/agents/fable-critic.md",
      "../.claude/CLAUDE.md",
      ".claude/workflows/fable-class.js",
    ];
    const originals = replaced.map((path) => sandbox.read(path));
    const { backup, migrated } = succeed(sandbox, "install --migrate --json").json();
    expect(new Set(migrated.map((line) => line.split(" ")[0]))).toEqual(new Set(KIT_NAMES));
    expect(readdirSync(backup).map((name) => sandbox.read(join(backup, name)))).toEqual(
      expect.arrayContaining(originals),
    );
    expect(sandbox.read("../.claude/agents/fable-critic.md")).toBe(readAsset("agents/fable-critic.md"));
    expect(sandbox.read("../.claude/CLAUDE.md")).toBe("Mine.\n");
    expect(hooksIn(sandbox, SETTINGS.project)).toEqual([OTHER_HOOK]);
    expect(sandbox.git("status", "--porcelain")).toBe(" M .claude/settings.json\n D .claude/workflows/fable-class.js");
    expect(succeed(sandbox, "install --migrate --json").json()).toMatchObject({ changes: [], migrated: [] });

    succeed(sandbox, "uninstall");
    expect(readJson(sandbox, SETTINGS.user)).toEqual({
      enabledPlugins: { "hardmode@hardmode": false, "fable-process@fable-process": false, "other@market": true },
      effortLevel: "high",
    });
    for (const name of ["agents/fable-historian.md", "skills/fable-mode/SKILL.md", "CLAUDE.md"]) {
      expect(sandbox.exists(`../.claude/${name}`)).toBe(true);
    }
  },
);

test("a project's own variant of a prompt is not taken for a kit's", () => {
  const sandbox = new Sandbox({ files: { ".claude/agents/fable-critic.md": "ours\n" } });
  expect(succeed(sandbox, "install --migrate --json").json()).toMatchObject({ migrated: [], warnings: [] });
  expect(sandbox.git("status", "--porcelain")).toBe("");
});

const OPENER = "# >>> fableathome >>>";
const BLOCK = `${OPENER}\r\n@fable/core.md\r\n# <<< fableathome <<<`;

test.each([
  [`\uFEFFÜber.\r\n${BLOCK}\r\nMine.`, "\uFEFFÜber.\r\nMine."],
  [`\uFEFF${BLOCK}`, "\uFEFF"],
  [`${OPENER}\nMine.\n${BLOCK}\n`, `${OPENER}\nMine.\n`],
  [`${OPENER}\nMine.\n`, `${OPENER}\nMine.\n`],
])("--migrate takes only whole marked blocks out of a CLAUDE.md of %j", (text, rest) => {
  const sandbox = new Sandbox({ files: { "CLAUDE.md": text } });
  succeed(sandbox, "install --scope project --migrate");
  expect(sandbox.read("CLAUDE.md")).toBe(rest);
});

test.each([
  ["project", "your other projects", "`fable install` covers"],
  ["user", "teammates", "`fable install --scope project` covers"],
])("--migrate at %s scope says that %s are left with nothing", (scope, who, remedy) => {
  const { warnings } = succeed(withEveryKit(), `install --scope ${scope} --migrate --json`).json();
  expect(warnings).toEqual([expect.stringMatching(`${who}.*${remedy}`)]);
});

test("fable-class is known by its workflow alone, which would hide ours", () => {
  const sandbox = new Sandbox({ files: { ".claude/workflows/fable-class.js": "// the kit's\n" } });
  expect(succeed(sandbox, "install").stderr).toContain("\n  fable-class (");
  const { backup } = succeed(sandbox, "install --migrate --json").json();
  expect([sandbox.read(join(backup, "1-fable-class.js")), sandbox.exists(".claude/workflows/fable-class.js")]).toEqual([
    "// the kit's\n",
    false,
  ]);
});
