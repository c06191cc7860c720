import { type Detected, detectProject } from "../../checks/detect.ts";
import { DEFAULT_CLIENT } from "../../clients/index.ts";
import { applyInit, type InitPlan, planInit, SETTINGS_FILE } from "../../memory/init/apply.ts";
import { type Scaffold, scaffoldFor } from "../../memory/init/scaffold.ts";
import { PROJECT_CONFIG } from "../../project/config/paths.ts";
import { fablePath } from "../../project/fable-files.ts";
import { LEDGER_FILE, PDCA_SWITCH } from "../../rounds/activation.ts";
import { statOf } from "../../system/files.ts";
import { readAsset } from "../../system/self.ts";
import { counted, oneLine } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { columns, paint, print, printJson, talk } from "../kit/output.ts";

function templates(folder: string, ...names: string[]): Scaffold {
  return Object.fromEntries(names.map((name) => [`${folder}/${name}`, readAsset(`templates/${name}`)]));
}

function roundFiles(ledger: boolean, pdca: boolean): Scaffold {
  if (!ledger && !pdca) return {};
  return {
    ...templates(".fable", LEDGER_FILE, "PROGRESS.md", "VERIFIER_PROMPT.md"),
    ...templates("docs", "SPEC.md"),
    ...(pdca && { ...templates(".fable", "GOAL_TREE.md", "BASELINE.yaml"), [`.fable/${PDCA_SWITCH}`]: "" }),
  };
}

function describe(plan: InitPlan, { checks, paths }: Pick<Detected, "checks" | "paths">, dryRun: boolean): string {
  const created = paint.good(dryRun ? "create" : "created");
  const allowed = `the checks and fable's everyday commands: ${counted(plan.allow.length, "rule")} in ${SETTINGS_FILE}`;
  return columns([
    ...(plan.startsRepository ? [[created, "a git repository"]] : []),
    ...Object.keys(plan.create).map((path) => [created, path]),
    ...plan.kept.map((path) => [paint.dim("kept"), path]),
    ...(plan.allow.length > 0 ? [[paint.good(dryRun ? "allow" : "allowed"), allowed]] : []),
    ...Object.entries(checks).map(([name, command]) => ["check", oneLine(`${name}: ${command}`)]),
    ...Object.entries(paths).map(([name, globs]) => ["require", oneLine(`${name} when ${globs.join(" or ")} changes`)]),
  ]);
}

/** A config that is already there is never changed, so what was found is only offered. */
function adviceOnChecks(found: Readonly<Record<string, string>>): string {
  if (Object.keys(found).length === 0) return `No checks were found. Declare them in .fable/${PROJECT_CONFIG}.`;
  return `.fable/${PROJECT_CONFIG} declares no checks. To use those found, add "checks": ${JSON.stringify(found)}`;
}

function adviceOnPaths({ checks, paths }: Detected): string {
  const needed = Object.fromEntries(Object.keys(paths).map((name) => [name, checks[name]]));
  const addition = JSON.stringify({ checks: needed, gate: { paths } });
  return `This is a workspace. To require a package's tests when it changes, merge this into .fable/${PROJECT_CONFIG}: ${addition}`;
}

export default defineCommand({
  meta: {
    description: "Set up a project's memory, checks and domain agents",
    details:
      "It creates what is missing and never overwrites: a git repository, .gitignore, a thin CLAUDE.md unless there is an AGENTS.md, and .fable/ with an index, the journals and a config that holds the checks found in the project's manifests. It allows those checks, and the commands that fable's prompts prescribe, in .claude/settings.local.json, so each teammate runs it once. A project with documents of its own gets an index that points to them, instead of CLAUDE.md and empty journals.",
    examples: ["fable init", "fable init backend frontend --ledger"],
  },
  args: {
    domain: {
      type: "positional",
      description: "An area of work that gets an agent, such as backend",
      required: false,
      multiple: true,
    },
    ledger: { type: "boolean", description: "Also start a ledger and a spec, which turns on the round gates" },
    pdca: { type: "boolean", description: "Like --ledger, with a goal tree, a baseline and the PDCA gates" },
    "dry-run": { type: "boolean", description: "Show what would be done, and change nothing" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const { project, config } = await openProject();
    const { root } = project;
    const dryRun = args["dry-run"];
    const detected = detectProject(root);
    const hasConfig = statOf(fablePath(project, PROJECT_CONFIG)) !== undefined;
    const checks = hasConfig ? config.checks : detected.checks;
    const paths = hasConfig ? config.gate.paths : detected.paths;
    const scaffold = {
      ...scaffoldFor(root, args.domain, { ...detected, checks }),
      ...roundFiles(args.ledger, args.pdca),
    };
    const { permissions } = await DEFAULT_CLIENT.setup();
    const plan = planInit(
      project,
      scaffold,
      permissions ? [...permissions.rules, ...permissions.forChecks(checks)] : [],
    );
    if (!dryRun) applyInit(plan);
    const { startsRepository: gitInit, create, kept, allow: allowed } = plan;
    if (args.json) printJson({ root, dryRun, gitInit, created: Object.keys(create), kept, allowed, checks, paths });
    else print(`${dryRun ? "Dry run in" : "In"} ${oneLine(root, 500)}:\n${describe(plan, { checks, paths }, dryRun)}`);
    for (const problem of detected.problems) talk.warn(problem);
    if (!project.gitRoot && !gitInit) talk.warn("git was not found, so no repository was created.");
    if (Object.keys(checks).length === 0) talk.info(adviceOnChecks(detected.checks));
    if (Object.keys(paths).length === 0 && Object.keys(detected.paths).length > 0) talk.info(adviceOnPaths(detected));
    return 0;
  },
});
