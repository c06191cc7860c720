import { broken, type Finding, ok, warning } from "../../clients/setup.ts";
import { SECOND } from "../../system/clock.ts";
import { temporaryDirectory } from "../../system/paths.ts";
import { runProcess } from "../../system/process.ts";
import type { Survey } from "./survey.ts";

/** The version that a program gives for `--version`. Undefined if it gives none. */
export async function versionOf(program: readonly string[]): Promise<string | undefined> {
  const options = { cwd: temporaryDirectory(), timeoutMs: 10 * SECOND };
  const run = await runProcess([...program, "--version"], options).catch(() => undefined);
  return run?.exitCode === 0 ? /\d+\.\d+\.\d+(?:-[\w.-]+)?/.exec(run.stdout)?.[0] : undefined;
}

export async function checkClient({ client, setup }: Pick<Survey, "client" | "setup">): Promise<Finding[]> {
  const { name, oldestVersion, testedVersion, update } = setup.program;
  const path = Bun.which(name);
  const version = path ? await versionOf([path]) : undefined;
  if (!version) {
    const fact = path ? `${path} does not tell its version` : `\`${name}\` is not on PATH, so its version is unknown`;
    return [
      warning(`${fact}.`, `Make sure that the ${client.name} you use is ${oldestVersion ?? testedVersion} or newer.`),
    ];
  }
  const isBefore = (floor: string | undefined): boolean => floor !== undefined && Bun.semver.order(version, floor) < 0;
  const [named, fix] = [`${client.name} ${version}`, `Run \`${update}\`.`];
  if (isBefore(oldestVersion))
    return [broken(`${named} does not know all of fable's hooks, which need ${oldestVersion}.`, fix)];
  return [
    isBefore(testedVersion)
      ? warning(`${named} is older than ${testedVersion}, on which fable is tested.`, fix)
      : ok(named),
  ];
}
