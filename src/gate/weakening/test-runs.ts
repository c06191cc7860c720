import { basename } from "node:path";
import type { Check } from "../../checks/check.ts";
import { commandsOf } from "../../checks/command-line.ts";
import { recogniseCheck } from "../../checks/recognise.ts";
import { finding, type Line, quoted, surplus, type Weakening } from "./finding.ts";

/** A leading dash tells make and just to ignore a failure. */
const FORCES_SUCCESS = /\|\| ?(?:true|:|exit 0|echo)|; ?(?:true|exit 0)|^@?-@?[\w.$]/;

interface Run extends Check {
  readonly line: Line;
  readonly isForced: boolean;
}

export async function testRunsIn(lines: readonly Line[], root: string): Promise<Run[]> {
  const runs = lines.map(async (line) => {
    const [, script] = /^(?:"[^"]+":|[\w-]+ =) "(.*)"$/.exec(line.text) ?? [];
    const text =
      script?.replaceAll('\\"', '"') ?? line.text.replace(/^(?:- )?(?:(?:run|cmd|script): |commands = )?/, "");
    const checks = (await commandsOf(text.replace(/^[@-]+/, ""), root)).flatMap(
      (command) => recogniseCheck(command) ?? [],
    );
    // After a flag that fable does not know, a bare word is more likely its value.
    const isTarget = (word: string): boolean =>
      /[./]/.test(word) || !new RegExp(` -(?!\\S*[iI]gnore)[\\w-]+ ${RegExp.escape(word)}`).test(text);
    return checks
      .filter(({ kind }) => kind === "test")
      .map((check) => ({
        ...check,
        targets: check.targets.filter(isTarget),
        line,
        isForced: FORCES_SUCCESS.test(text),
      }));
  });
  return (await Promise.all(runs)).flat();
}

function isNarrower(now: Run, old: Run): boolean {
  const isPart = (target: string): boolean =>
    old.targets.some((folder) => target === folder || target.startsWith(`${folder}/`));
  const fewer =
    now.targets.length > 0 && now.targets.every(isPart) && !old.targets.every((target) => now.targets.includes(target));
  return (
    fewer ||
    (old.targets.length === 0 && now.targets.length > 0) ||
    now.filters.some((filter) => !old.filters.includes(filter))
  );
}

/** What became of the test commands on the lines that were removed. */
export function changedRuns(
  earlier: readonly Run[],
  later: readonly Run[],
  added: readonly Line[],
  addsTests: boolean,
): Weakening[] {
  const selection = ({ tool, targets, filters, isForced }: Run): string => `${[tool, targets, filters, isForced]}`;
  return surplus(earlier, later, selection).flatMap((old) => {
    const successors = surplus(later, earlier, selection).filter(
      ({ tool, line }) => tool === old.tool && line.path === old.line.path,
    );
    const [first] = successors;
    if (later.length === 0) {
      const isStubbed = added.some(
        ({ path, text }) => path === old.line.path && /(?:^|: "?)@?(?:echo|true|exit 0)\b/.test(text),
      );
      return finding("excluded", old.line, `stopped running ${quoted(old.line.text)}`, !isStubbed);
    }
    if (!first) return [];
    const command = quoted(first.line.text);
    if (!old.isForced && successors.every(({ isForced }) => isForced))
      return finding("forced", old.line, `made ${command} always succeed`);
    // One run that became several was split.
    const isSplit = later.length > earlier.length;
    const picksTests =
      first.filters.length > old.filters.length ||
      first.targets.some((target) => /\.\w+(?:::|$)/.test(basename(target)));
    const isNarrowed = !isSplit && (picksTests || !addsTests) && successors.every((now) => isNarrower(now, old));
    return isNarrowed ? finding("excluded", old.line, `narrowed the run to ${command}`, !picksTests) : [];
  });
}
