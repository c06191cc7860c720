import { basename, join } from "node:path";
import { errorMessage } from "../system/errors.ts";
import { folderEntries, readTextFile } from "../system/files.ts";
import { asShape, isRecord, text } from "../system/shape.ts";
import { goMembers, type Member, nodeMembers, rustMembers } from "./workspace.ts";

type Checks = Record<string, string>;

/** The files at the top of a project. Nothing in them is run. */
class Manifests {
  readonly names: readonly string[];
  readonly problems: string[] = [];

  constructor(readonly root: string) {
    this.names = folderEntries(root);
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.names.includes(name));
  }

  /** Those of the files that exist, joined. */
  text(...names: string[]): string {
    return names.map((name) => (this.has(name) ? (readTextFile(join(this.root, name))?.text ?? "") : "")).join("\n");
  }

  json(name: string): Record<string, unknown> {
    try {
      const value: unknown = this.has(name) ? Bun.JSONC.parse(this.text(name)) : {};
      return isRecord(value) ? value : {};
    } catch (error) {
      this.problems.push(`No checks were taken from ${name}: ${errorMessage(error)}`);
      return {};
    }
  }
}

interface Ecosystem {
  readonly name: string;
  /** Matches the name of a file that shows it to be in use. */
  readonly manifest: RegExp;
  readonly ignored: readonly string[];
  checks(files: Manifests): Checks;
  members?(files: Manifests): Member[];
}

const TASK_NAMES = ["test", "lint", "typecheck", "type-check", "types", "check", "build"];

function tasks(exists: (task: string) => boolean, command: (task: string) => string): Checks {
  return Object.fromEntries(TASK_NAMES.filter(exists).map((task) => [task, command(task)]));
}

function recipes(source: string, program: string): Checks {
  return tasks(
    (task) => new RegExp(`^@?${task}(?: [^:=\\n]*)?:(?!:?=)`, "m").test(source),
    (task) => `${program} ${task}`,
  );
}

function nodeManager(files: Manifests): string {
  const { packageManager } = files.json("package.json");
  const locks = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(asShape(text, packageManager) ?? "")?.[1];
  return declared ?? Object.entries(locks).find(([lock]) => files.has(lock))?.[1] ?? "npm";
}

/** npm's placeholder always fails, a watcher never ends, and a fixer changes the code that it should judge. */
function isCheck(script: unknown): boolean {
  return text.fits(script) && !/no test specified|--(watch(All)?|fix|write)(?![\w=-])/.test(script);
}

function nodeChecks(files: Manifests): Checks {
  const { scripts } = files.json("package.json");
  const manager = nodeManager(files);
  return tasks(
    (task) => isRecord(scripts) && isCheck(scripts[task]),
    // `bun test` would start Bun's own runner instead of the script.
    (task) => (task === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${task}`),
  );
}

function pythonChecks(files: Manifests): Checks {
  const requirements = files.names.filter((name) => /^requirements.*\.txt$/.test(name));
  const declared = files.text("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "Pipfile", ...requirements);
  const locks = { "uv.lock": "uv run ", "poetry.lock": "poetry run ", "pdm.lock": "pdm run ", Pipfile: "pipenv run " };
  const run = Object.entries(locks).find(([lock]) => files.has(lock))?.[1] ?? "";
  const usesPytest = /\bpytest\b/.test(declared) || files.has("pytest.ini", "conftest.py");
  const djangoTest = !usesPytest && files.has("manage.py");
  return {
    ...((usesPytest || files.has("tests", "test")) && { test: `${run}pytest` }),
    ...(djangoTest && { test: `${run}python manage.py test` }),
    ...((/\bruff\b/.test(declared) || files.has("ruff.toml", ".ruff.toml")) && { lint: `${run}ruff check .` }),
    ...((/\bmypy\b/.test(declared) || files.has("mypy.ini")) && { typecheck: `${run}mypy .` }),
  };
}

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    name: "node",
    manifest: /^package\.json$/,
    ignored: ["node_modules/", "dist/", "coverage/"],
    checks: nodeChecks,
    members: (files) => nodeMembers(files.root, nodeManager(files), isCheck),
  },
  { name: "deno", manifest: /^deno\.jsonc?$/, ignored: [], checks: () => ({ test: "deno test", lint: "deno lint" }) },
  {
    name: "python",
    manifest: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|(pytest|tox)\.ini)$/,
    ignored: ["__pycache__/", ".venv/", ".pytest_cache/", "*.egg-info/"],
    checks: pythonChecks,
  },
  {
    name: "rust",
    manifest: /^Cargo\.toml$/,
    ignored: ["target/"],
    checks: () => ({ test: "cargo test" }),
    members: ({ root }) => rustMembers(root),
  },
  { name: "go", manifest: /^go\.mod$/, ignored: [], checks: () => ({ test: "go test ./...", lint: "go vet ./..." }) },
  {
    name: "go workspace",
    manifest: /^go\.work$/,
    ignored: [],
    checks: () => ({}),
    members: ({ root }) => goMembers(root),
  },
  {
    name: "maven",
    manifest: /^pom\.xml$/,
    ignored: ["target/"],
    checks: (files) => ({ test: `${files.has("mvnw") ? "./mvnw" : "mvn"} test` }),
  },
  {
    name: "gradle",
    manifest: /^(build|settings)\.gradle(\.kts)?$/,
    ignored: [".gradle/", "build/"],
    checks: (files) => ({ test: `${files.has("gradlew") ? "./gradlew" : "gradle"} test` }),
  },
  {
    name: "dotnet",
    manifest: /\.(slnx?|[cf]sproj)$/,
    ignored: ["bin/", "obj/"],
    checks: () => ({ test: "dotnet test" }),
  },
  {
    name: "ruby",
    manifest: /^Gemfile$/,
    ignored: [".bundle/"],
    checks: (files): Checks => {
      if (files.has("spec", ".rspec")) return { test: "bundle exec rspec" };
      return files.has("Rakefile") && files.has("test") ? { test: "bundle exec rake test" } : {};
    },
  },
  {
    name: "php",
    manifest: /^composer\.json$/,
    ignored: ["vendor/"],
    checks: (files) => {
      const { scripts } = files.json("composer.json");
      const declared = tasks(
        (task) => isRecord(scripts) && task in scripts,
        (task) => `composer ${task}`,
      );
      return { ...(files.has("phpunit.xml", "phpunit.xml.dist") && { test: "vendor/bin/phpunit" }), ...declared };
    },
  },
  { name: "elixir", manifest: /^mix\.exs$/, ignored: ["_build/", "deps/"], checks: () => ({ test: "mix test" }) },
  { name: "swift", manifest: /^Package\.swift$/, ignored: [".build/"], checks: () => ({ test: "swift test" }) },
];

export interface Detected {
  readonly checks: Checks;
  /** For a workspace: the files of each package, by the name of its check. */
  readonly paths: Readonly<Record<string, readonly string[]>>;
  /** Lines for a new .gitignore. */
  readonly ignored: readonly string[];
  readonly problems: readonly string[];
}

/** A task of a Makefile or justfile is the project's own way in, and usually wraps the others of its name. */
export function detectProject(root: string): Detected {
  const files = new Manifests(root);
  const present = ECOSYSTEMS.filter(({ manifest }) => files.names.some((name) => manifest.test(name)));
  const own = {
    ...recipes(files.text("justfile", "Justfile"), "just"),
    ...recipes(files.text("Makefile", "makefile", "GNUmakefile"), "make"),
  };
  const checks = { ...own };
  for (const ecosystem of present) {
    for (const [task, command] of Object.entries(ecosystem.checks(files))) {
      if (!(task in own)) checks[task in checks ? `${task}-${ecosystem.name}` : task] = command;
    }
  }
  const paths: Record<string, string[]> = {};
  for (const { folder, command } of present.flatMap((ecosystem) => ecosystem.members?.(files) ?? [])) {
    const name = basename(folder) in checks ? `test-${folder.replaceAll("/", "-")}` : basename(folder);
    checks[name] = command;
    paths[name] = [`${folder.replace(/[*?[\]{}!]/g, "\\$&")}/**`];
  }
  return {
    checks,
    paths,
    ignored: [...new Set(present.flatMap(({ ignored }) => ignored))],
    problems: [...new Set(files.problems)],
  };
}
