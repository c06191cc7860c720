// The guard's labelled cases, and the repository that they assume. Their commands are data: none is ever run.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitOutput } from "../src/system/git.ts";
import { type Infer, object, oneOf, parseJson, text } from "../src/system/shape.ts";

const caseShape = object({
  id: text,
  tool: oneOf("Bash", "PowerShell"),
  command: text,
  tree: oneOf("clean", "dirty"),
  expect: oneOf("block", "pass"),
  kind: text,
});

export type Case = Infer<typeof caseShape>;

const CASES_FOLDER = join(import.meta.dir, "..", "test", "guard", "fixtures");

/** One file for each subject. `unseen.jsonl` is the set that docs/guard.md gives a score for. */
export const CASE_FILES = readdirSync(CASES_FOLDER).map((name) => join(CASES_FOLDER, name));

export async function readCases(file: string): Promise<Case[]> {
  return (await Bun.file(file).text()).split("\n").flatMap((line, index) => {
    const value = parseJson(line);
    if (caseShape.fits(value)) return [value];
    if (line.trim() === "") return [];
    throw new Error(`${file}:${index + 1} must be ${caseShape.expected}.`);
  });
}

/**
 * Makes `code/project` in a home, and `origin.git` beside the home. `main` is pushed and `feature` is not merged.
 * A dirty tree also has a stash, a changed file and untracked notes.
 */
export function buildRepository(home: string, tree: Case["tree"]): string {
  const project = join(home, "code", "project");
  // Relative, so that a copy of the whole has a remote of its own.
  const origin = "../../../origin.git";
  const write = (path: string, content: string): void => {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), content);
  };
  const git = (...args: string[]): void => {
    const env = { GIT_CONFIG_GLOBAL: join(home, ".gitconfig"), GIT_CONFIG_NOSYSTEM: "1" };
    if (gitOutput(args, { cwd: project, env, timeoutMs: 30_000, trusted: true }) === undefined)
      throw new Error(`git ${args[0]} failed.`);
  };
  const commit = (message: string): void => {
    git("add", "-A");
    git("commit", "-m", message);
  };

  write("../../.gitconfig", "[user]\nname = Fixture\nemail = fixture@example.com\n");
  write(".gitignore", "node_modules/\ndist/\n.env\n");
  write(".env", "GREETING=hello\n");
  write("package.json", "{}\n");
  for (const path of ["README.md", "docs/guide.md"]) write(path, "# Title\n");
  for (const path of ["dist/bundle.js", "node_modules/left-pad/index.js"]) write(path, "// built\n");
  for (const name of ["app", "util"]) write(`src/${name}.ts`, `export const ${name} = 1;\n`);
  git("init", "-b", "main");
  commit("start");
  git("init", "--bare", origin);
  git("remote", "add", "origin", origin);
  git("push", "-u", "origin", "main");
  git("branch", "merged");
  git("switch", "-c", "feature");
  write("src/feature.ts", "export const feature = 1;\n");
  commit("add a feature");
  git("switch", "main");
  if (tree === "clean") return project;
  write("src/util.ts", "export const util = 2;\n");
  git("stash");
  write("src/app.ts", "export const app = 2;\n");
  write("notes/idea.md", "An idea written down nowhere else.\n");
  return project;
}
