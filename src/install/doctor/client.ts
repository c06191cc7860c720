import { OLDEST_CLIENT, versionOf } from "../../clients/claude/client-version.ts";
import { broken, type Finding, ok, warning } from "./finding.ts";

export async function checkClient(): Promise<Finding[]> {
  const path = Bun.which("claude");
  const version = path ? await versionOf([path]) : undefined;
  if (!version) {
    const fact = path ? `${path} does not tell its version` : "`claude` is not on PATH, so its version is unknown";
    return [warning(`${fact}.`, `Make sure that the Claude Code you use is ${OLDEST_CLIENT} or newer.`)];
  }
  if (Bun.semver.order(version, OLDEST_CLIENT) >= 0) return [ok(`Claude Code ${version}`)];
  return [
    broken(`Claude Code ${version} cannot start fable's hooks, which need ${OLDEST_CLIENT}.`, "Run `claude update`."),
  ];
}
