import { localDate, localTime } from "../../system/clock.ts";
import { splitLines } from "../../system/encoding.ts";
import { asShape, type Infer, mapOf, number, object, oneOf, optional, parseJson, text } from "../../system/shape.ts";
import { oneLine, printable } from "../../system/wording.ts";
import { bullet, splitSections } from "../sections.ts";

const stampShape = object({
  v: oneOf(1),
  at: number,
  branch: optional(text),
  commit: optional(text),
  /** Each uncommitted file with a digest of its content. */
  files: optional(mapOf(text)),
});

/** Where the repository stood at a save. It is kept in a comment, which Markdown does not show. */
export type Stamp = Infer<typeof stampShape>;

interface Notes {
  readonly goal: string | undefined;
  readonly done: readonly string[];
  readonly doing: readonly string[];
  readonly next: readonly string[];
  readonly gotcha: readonly string[];
  readonly blocked: readonly string[];
}

const STAMP = /^<!-- fable-checkpoint (.*) -->[ \t]*$/gm;
const OWN_TITLE = /^# Checkpoint(?: [—–-] [\d :-]+)?\n/;
/** Heads what `load` prints below a checkpoint. */
export const DRIFT_HEADING = "## Since this checkpoint";
const OWN_DRIFT = new RegExp(`^${DRIFT_HEADING}\\n\\nSaved .* ago\\..*(?:\\n(?:- |    ).*)*`, "gm");
const OWN_SECTION = /^## Repository\n+(?:- (?:Branch|Commit|Uncommitted): .*(?:\n|$))+/gm;
const LATEST_TIME = Date.UTC(9999, 0);

export function notesAsMarkdown({ goal, done, doing, next, gotcha, blocked }: Notes): string {
  const list = (heading: string, items: readonly string[]): string[] => {
    const bullets = items.filter((item) => item.trim()).map(bullet);
    return bullets.length > 0 ? [heading, bullets.join("\n")] : [];
  };
  const state = [...list("### Done", done), ...list("### In progress", doing), ...list("### Next", next)];
  return [
    ...(goal?.trim() ? ["## Goal", goal.trim().replace(/^(?= ?#+\s|```|~~~|<!--)/gm, "  ")] : []),
    ...(state.length > 0 ? ["## State", ...state] : []),
    ...list("## Gotchas", gotcha),
    ...list("## Blocked", blocked),
  ].join("\n\n");
}

/** The whole file. What a save or a load added is taken out first, so a checkpoint can be edited and saved again. */
export function formatCheckpoint(markdown: string, stamp: Stamp, repository: readonly string[]): string {
  const plain = printable(splitLines(markdown).join("\n"));
  const notes = plain.replace(OWN_TITLE, "").replace(OWN_SECTION, "").replace(OWN_DRIFT, "").replace(STAMP, "");
  const parts = [
    `# Checkpoint — ${localTime(stamp.at)}`,
    notes.replace(/^\s*\n/, "").trimEnd(),
    ...(repository.length > 0 ? ["## Repository", repository.map(bullet).join("\n")] : []),
    `<!-- fable-checkpoint ${JSON.stringify(stamp).replaceAll(">", "\\u003e")} -->`,
  ];
  return `${parts.join("\n\n")}\n`;
}

/** Undefined for a checkpoint that was written by hand or by one of the kits. */
export function readStamp(source: string): Stamp | undefined {
  const stamp = asShape(stampShape, parseJson([...source.matchAll(STAMP)].at(-1)?.[1] ?? ""));
  return stamp && stamp.at >= 0 && stamp.at < LATEST_TIME ? stamp : undefined;
}

export function withoutStamp(source: string): string {
  return source.replace(STAMP, "").trim();
}

/**
 * The time in a title such as `# Checkpoint — 2026-03-01 14:05`, which outlives a clone. The file's own time is more
 * exact, so it counts where the title agrees with it or has none.
 */
export function writtenAt(source: string, modified: number): number {
  const [, date, time] = /^\s*#.*?(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d))?/.exec(source) ?? [];
  const agrees = time ? `${date} ${time}` === localTime(modified) : date === localDate(modified);
  return agrees ? modified : Date.parse(`${date}T${time ?? "00:00"}`) || modified;
}

/** One line to know a checkpoint by: its goal, else its first line of text. */
export function goalOf(markdown: string): string {
  const sections = splitSections(markdown);
  const headed = sections.find(({ heading }) => /^\W*(goal|目标)/i.test(heading));
  const labelled = /^[^\w\n]{0,8}goal[*_]*[:：][*_ ]*(\S.*)/im.exec(markdown)?.[1];
  const firstLine = sections
    .find(({ body }) => body)
    ?.body.split("\n")[0]
    ?.replace(/^[-*+] /, "");
  return oneLine(headed?.body || labelled || firstLine || "", 120);
}
