import { editFableFile } from "../../project/fable-edits.ts";
import { readFableFile } from "../../project/fable-files.ts";
import type { Project } from "../../project/project.ts";
import { isLegacy, lineEndOf } from "../../system/encoding.ts";
import { printable } from "../../system/wording.ts";
import type { FableFolder } from "../fable-folder.ts";
import { bullet, type Section, splitSections } from "../sections.ts";

export const JOURNALS = {
  decision: { file: "DECISIONS.md", title: "Decisions", about: "what was chosen, over what, and why" },
  lesson: { file: "LESSONS.md", title: "Lessons", about: "traps that cost time, and the way around each" },
  insight: { file: "INSIGHTS.md", title: "Insights", about: "findings, with their evidence and status" },
  worklog: { file: "WORKLOG.md", title: "Worklog", about: "what each stretch of work achieved, with pointers" },
} as const;

export type Kind = keyof typeof JOURNALS;
export const KINDS = Object.keys(JOURNALS) as Kind[];

export interface NewEntry {
  readonly kind: Kind;
  readonly title: string;
  /** Label to text. Those without text are left out. */
  readonly fields: Readonly<Record<string, string | undefined>>;
  readonly pointers?: readonly string[];
  readonly tags?: readonly string[];
}

export function emptyJournal(kind: Kind): string {
  const { title, about } = JOURNALS[kind];
  return `# ${title}\n\nNewest last: ${about}. Add one with \`fable remember ${kind}\`.\n`;
}

function heading({ kind, title, tags = [] }: NewEntry, date: string): string {
  const line = title.replace(/\s+/g, " ").trim();
  if (kind === "insight") return `## [${date}] ${line}`;
  if (kind !== "worklog") return `## ${date} — ${line}`;
  const words = tags.map((tag) => tag.trim().replace(/^#+/, "").replace(/\s+/g, "-")).filter(Boolean);
  return `## [${date}] #${words.join(" #") || "work"} — ${line}`;
}

/** In the shape that the kit which introduced the journal gave it. */
export function formatEntry(entry: NewEntry, date: string): string {
  const mark = entry.kind === "decision" || entry.kind === "lesson" ? "**" : "";
  const fields = Object.entries(entry.fields).map(
    ([label, text]) => text?.trim() && `${mark}${label}:${mark} ${text.trim()}`,
  );
  const lines = [...(entry.pointers ?? []), ...fields].flatMap((item) => (item?.trim() ? bullet(item) : []));
  return printable([heading(entry, date), ...(lines.length > 0 ? ["", ...lines] : [])].join("\n"));
}

export function appendEntry(project: Project, kind: Kind, entry: string): void {
  const { file } = JOURNALS[kind];
  // Windows PowerShell appends in a legacy code page, where the heading's long dash has no known place.
  const current = readFableFile(project, file);
  const text = current && isLegacy(current) ? entry.replace(" — ", " - ") : entry;
  editFableFile(project, file, (existing) => {
    const before = existing || emptyJournal(kind);
    const end = lineEndOf(before);
    const gap = before.endsWith(end + end) ? "" : before.endsWith(end) ? "\n" : "\n\n";
    return before + `${gap}${text}\n`.replaceAll("\n", end);
  });
}

interface Entry extends Section {
  /** `2026-03-01`, or empty if the heading has none. */
  readonly date: string;
  /** Its journal, as a reader in the working directory finds it. */
  readonly file: string;
}

function entriesIn(folder: FableFolder, kind: Kind): Entry[] {
  const file = folder.shown(JOURNALS[kind].file);
  const text = (folder.read(JOURNALS[kind].file) ?? "").replace(emptyJournal(kind), "\n\n\n");
  // People who keep a journal by hand sometimes head its entries one level deeper.
  return splitSections(text, /^## /m.test(text) ? 2 : 3).map((section) => ({
    ...section,
    file,
    date: /\d{4}-\d\d-\d\d/.exec(section.heading)?.[0] ?? "",
  }));
}

/**
 * Everything in a journal, in the order of the file, then what only the main checkout has. Text above the first entry is
 * a section of level 0 or 1.
 */
export function readJournal(folder: FableFolder, kind: Kind): Entry[] {
  const own = entriesIn(folder, kind);
  const main = folder.ofMainCheckout();
  const headings = new Set(own.map(({ heading }) => heading));
  return [...own, ...(main ? entriesIn(main, kind) : []).filter(({ heading }) => !headings.has(heading))];
}
