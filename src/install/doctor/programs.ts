import { rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { probePayload, variablesForFolder } from "../../clients/index.ts";
import { programOf } from "../../clients/settings-hooks.ts";
import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { Journal } from "../../project/state/journal.ts";
import { hookCalls } from "../../project/state/streams.ts";
import { SECOND } from "../../system/clock.ts";
import { errorMessage } from "../../system/errors.ts";
import { statOf } from "../../system/files.ts";
import { isWithin, realPath, temporaryDirectory } from "../../system/paths.ts";
import { runProcess } from "../../system/process.ts";
import { selfInvocation, VERSION } from "../../system/self.ts";
import { oneLine } from "../../system/wording.ts";
import { BARE_NAME, isVersionedPath, programFor } from "../program.ts";
import { commandFor } from "../site.ts";
import { versionOf } from "./client.ts";
import { makeScratch } from "./state.ts";
import type { Layer, Survey } from "./survey.ts";

const PATH_FIX =
  "Put fable's folder on PATH, ahead of any other program of that name (the F# compiler is one), and restart the client.";

/** Sends one harmless event, with state, config and project in a scratch folder so that it counts nowhere. Returns what went wrong. */
async function probe(program: readonly string[]): Promise<string | undefined> {
  const scratch = makeScratch(temporaryDirectory());
  const session = "probe";
  try {
    const run = await runProcess([...program, "hook"], {
      cwd: scratch,
      env: { FABLE_STATE_DIR: scratch, ...variablesForFolder(scratch) },
      input: probePayload(session, scratch),
      timeoutMs: 10 * SECOND,
    });
    if (run.ending !== "exited") return "it did not end within 10 seconds";
    if (run.exitCode !== 0) return oneLine(`it exited ${run.exitCode} ${run.stderr}`);
    // The client drops a reply that has anything in front of it.
    if (!/^(\{|$)/.test(run.stdout.trim())) return `it printed "${oneLine(run.stdout, 80)}", which is no reply`;
    const recorded = new Journal(() => join(scratch, "sessions", session)).last(hookCalls);
    return recorded ? undefined : "it did not take up the event, so it is not fable";
  } catch (error) {
    return errorMessage(error);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** As the client finds it: a bare name on PATH, which its settings can replace. */
function locate(named: string, { root, setup }: Survey): string | undefined {
  const { command = named, PATH = process.env.PATH ?? "" } = setup.lookUp?.(named, root) ?? {};
  if (basename(command) === command) return Bun.which(command, { PATH }) ?? undefined;
  const path = resolve(root, command);
  return statOf(path) && path;
}

/** A cloned repository can name any program as fable, and doctor must not be what runs it. */
function isSafeToRun(program: readonly string[], path: string, { root }: Survey, layer: Layer | undefined): boolean {
  if (layer?.site.scope === "user" || Bun.deepEquals(program, programFor("user"))) return true;
  if (program.length > 1) return false;
  if (path === Bun.which(BARE_NAME) || realPath(path) === selfInvocation().at(-1)) return true;
  return (
    /^fable(\.exe)?$/i.test(basename(path)) && ![path, realPath(path)].some((way) => isWithin(way, realPath(root)))
  );
}

async function checkProgram(program: readonly string[], survey: Survey, layer?: Layer): Promise<Finding> {
  const [command = BARE_NAME, ...args] = program;
  const named = `The ${layer ? `hooks at ${layer.site.scope} scope` : "plugin's hooks"} run ${oneLine(program.join(" "), 500)}`;
  const fix =
    layer && command !== BARE_NAME ? `Run ${commandFor(layer.site)}, which points them at this fable.` : PATH_FIX;
  const path = locate(command, survey);
  if (!path)
    return broken(`${named}, which ${basename(command) === command ? "is not on PATH" : "does not exist"}.`, fix);
  if (!isSafeToRun(program, path, survey, layer))
    return warning(`${named}, which the project supplies, so it was not tried.`, fix);
  const failure = await probe([path, ...args]);
  if (failure) return broken(`${named}, but ${path} fails a probe: ${failure.replace(/\.$/, "")}.`, fix);
  if (isVersionedPath(command)) return warning(`${named}, which the next upgrade will remove.`, fix);
  const version = await versionOf([path, ...args]);
  if (version !== VERSION)
    return warning(`${named}, which is version ${version ?? "unknown"} and not ${VERSION}.`, fix);
  return ok(`${path} answers for ${layer ? `${layer.site.scope} scope` : "the plugin"}`);
}

/** The skills call `fable` by name, whatever the hooks run. */
async function checkName(survey: Survey): Promise<Finding[]> {
  const path = locate(BARE_NAME, survey);
  if (!path) return [warning("`fable` is not on PATH, and the skills call it by name.", PATH_FIX)];
  if (realPath(path) === process.execPath || !isSafeToRun([BARE_NAME], path, survey, undefined)) return [];
  if (!(await probe([path]))) return [];
  return [warning(`\`fable\` on PATH is another program, ${path}, and the skills call it by name.`, PATH_FIX)];
}

export async function checkPrograms(survey: Survey): Promise<Finding[]> {
  const checks = survey.installs.flatMap((layer) => {
    const programs = layer.entries.map((entry) => programOf(entry) ?? []);
    const distinct = new Map(programs.map((program) => [program.join("\0"), program]));
    return [...distinct.values()].map((program) => checkProgram(program, survey, layer));
  });
  const findings = await Promise.all([...checks, ...(survey.plugin ? [checkProgram([BARE_NAME], survey)] : [])]);
  return findings.some(({ status }) => status === "broken") ? findings : [...findings, ...(await checkName(survey))];
}
