// Exit codes and `--json` shapes, from runs of the binary.
import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { allCommands } from "../../src/cli/kit/command.ts";
import { rootCommand } from "../../src/cli/root.ts";
import {
  CHECK,
  folderOf,
  headless,
  IS_WINDOWS,
  PASS,
  project,
  REPORT,
  turnsSoFar,
  verdict,
  write,
} from "../headless/support.ts";
import { ServedRelease } from "../release/served.ts";
import { Sandbox } from "../support/sandbox.ts";
import { expectKept, FIXTURES, PINNING, typesIn } from "./pinned.ts";
import { workedProject } from "./worked-project.ts";

/** Collects facts under `<command line> (<situation>)`. */
class Observations {
  facts: string[] = [];

  constructor(public sandbox: Sandbox) {}

  run(situation: string, ...lines: string[]) {
    for (const line of lines) this.#note(line, situation, this.sandbox.fable(line.split(" ")));
  }

  async runWithClient(situation: string, line: string, script = {}) {
    return this.#note(line, situation, await headless(this.sandbox, line.split(" "), script));
  }

  async runBeside({ url, installed }: ServedRelease, situation: string, line: string) {
    const env = { FABLE_RELEASE_URL: url };
    this.#note(line, situation, await this.sandbox.start([installed, ...line.split(" ")], { env }).done);
  }

  #note(line: string, situation: string, run) {
    const facts = [`exits ${run.exitCode}`, ...(line.includes("--json") && run.stdout ? typesIn(run.json()) : [])];
    this.facts.push(...facts.map((fact) => `${line} (${situation}) ${fact}`));
    return run;
  }
}

const posix = test.skipIf(IS_WINDOWS);

posix("in a project that is being worked on", async () => {
  const { sandbox } = workedProject();
  const seen = new Observations(sandbox);
  await seen.runWithClient("installed", "doctor --json");
  seen.run("all well", "status --json", "log --json", "check --json", "check --cards --json", "card list --json");
  seen.run("all well", "lint --json", "recall bundle --json", "recall zebra --json", "watchdog check --all --json");
  seen.run("all well", "regression collect --json", "regression check --json", "regression update --json");
  seen.run("all well", "config list --json");
  seen.run("two saved", "checkpoint list --json", "checkpoint load --json", "checkpoint load 9");
  seen.run(
    "uncommitted work",
    "explain --json -- rm -rf src",
    "explain --json -- ls",
    "explain --json -- git reset --hard",
  );
  seen.run("a round", "pause hotfix", "card list --json", "resume", "card add More --accept false", "card done 3");
  seen.run("silent job", "heartbeat crawl --timeout 0.001", "watchdog check --all --json", "watchdog watch --once");

  sandbox.commit("measure");
  sandbox.write("size.dat", "200\n");
  sandbox.write(".fable/LEDGER.md", `${sandbox.read(".fable/LEDGER.md")}- [x] 4. Hollow\n`);
  rmSync(sandbox.path("src/app.ts"));
  seen.run("broken", "checkpoint load --json", "status --json", "check --json", "check --cards --json", "lint --json");
  seen.run("broken", "regression update --json", "regression collect --json", "regression check --json");
  seen.run("a file lost", "undo --list --json", "undo --dry-run --json", "undo", "undo --yes --json", "undo 0000000");
  seen.run("installed", "uninstall --json", "install --json", "install --dry-run --json");
  sandbox.write(join(sandbox.configDir, "settings.json"), "{ nope");
  seen.run("broken settings", "install", "uninstall");
  await seen.runWithClient("broken settings", "doctor --json");
  expectKept("outputs-worked", seen.facts);
});

posix("in a new project", () => {
  const files = {
    "package.json": '{"scripts":{"test":"jest"}}',
    "three.sh": "exit 3\n",
    "notes.md": "# Notes\n\nText.\n",
  };
  const seen = new Observations(new Sandbox({ files }));
  seen.run(
    "new",
    "--version",
    "--help",
    "nonsense",
    "status --nonsense",
    "card",
    "card done",
    "log --limit many",
    "hook",
  );
  seen.run("new", "status --json", "log --json", "undo --list --json", "checkpoint load", "checkpoint list --json");
  seen.run("new", "check --json -- sh three.sh", "check --timeout 0.05 -- sleep 30", "watchdog run -- sh three.sh");
  seen.run("new", "completions bash", "watchdog client python", "debrief notes.md", "debrief missing.md");
  seen.run(
    "new",
    "init --json",
    "checkpoint save --goal Start",
    "remember lesson Pools",
    "card add One",
    "card defer 1 later",
  );
  seen.run("again", "init --json");
  expectKept("outputs-new", seen.facts);
});

posix(
  "unattended",
  async () => {
    const answer = write("answer.txt", "42\n");
    const seen = new Observations(
      project({
        ".fable/config.jsonc": JSON.stringify({ checks: { test: CHECK } }),
        ".fable/PROGRESS.md": "- [x] one\n",
        "suite/answer/task.json": JSON.stringify({ prompt: "Answer", accept: "test -f answer.txt", checks: ["true"] }),
        "suite/answer/start/notes.md": "notes\n",
      }),
    );
    seen.run("a suite", "eval suite --list --json", "eval suite --verify --json");
    await seen.runWithClient("solved", "eval suite --arm bare --runs 1 --json", { work: [answer] });
    await seen.runWithClient("capped", "relay --max-iter 1 --json", { work: [write("step.txt", "1\n")] });
    await seen.runWithClient("no progress", "relay --json");
    const judge = [verdict({ verdict: "fail", findings: ["The answer is not explained."] })];
    await seen.runWithClient("rejected", "run Answer --max-rounds 1 --json", { work: [answer, REPORT], judge });
    await seen.runWithClient("passed", "run Answer --json", {
      work: [write("why.txt", "6 * 7\n"), REPORT],
      judge: [PASS],
    });
    const attempt = (body) => (turnsSoFar(body) === 0 ? write("best.txt", `${folderOf(body)}\n`) : REPORT);
    const picks = [verdict({ verdict: "pass", winner: 1 })];
    await seen.runWithClient("passed", "run Answer --best-of 2 --json", { work: attempt, judge: picks });
    await seen.runWithClient("failing", "relay --json", { work: () => ({ status: 400, message: "Bad request" }) });
    await seen.runWithClient("done", "relay --json", { work: [write(".fable/DONE", "It is in.\n")] });
    await seen.runWithClient("done before", "relay");
    for (const path of new Bun.Glob(".fable/runs/**/*.json").scanSync({ cwd: seen.sandbox.project, dot: true })) {
      const types = typesIn(JSON.parse(seen.sandbox.read(path)));
      seen.facts.push(...types.map((fact) => `${path.split("/").at(-1)} (a run's record) ${fact}`));
    }
    expectKept("outputs-unattended", seen.facts);
  },
  180_000,
);

posix("beside a release", async () => {
  using release = new ServedRelease();
  release.placeBinary();
  const seen = new Observations(release.sandbox);
  await seen.runBeside(release, "up to date", "upgrade --json");
  release.announce("99.0.0");
  await seen.runBeside(release, "a newer one", "upgrade --check --json");
  await seen.runBeside(release, "a wrong binary", "upgrade");
  expect(seen.facts.filter((fact) => fact.includes("exits")).map((fact) => fact.at(-1))).toEqual(["0", "0", "1"]);
  expectKept("outputs-upgrade", seen.facts);
});

test.if(PINNING)("every command with --json has a pinned shape", async () => {
  const pinned = [...new Bun.Glob("outputs-*.txt").scanSync(FIXTURES)]
    .flatMap((name) => readFileSync(join(FIXTURES, name), "utf8").split("\n"))
    .filter((fact) => /--json.*\) \./.test(fact));
  const unpinned = (await allCommands(rootCommand))
    .filter(([, node]) => node.args.json?.type === "boolean")
    .map(([path]) => path.join(" "))
    .filter((command) => !pinned.some((fact) => fact.startsWith(`${command} `)));
  expect(unpinned).toEqual([]);
});
