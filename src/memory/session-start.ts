import type { Handlers } from "../project/rule.ts";
import { advise, notify } from "../project/verdict.ts";
import { clip, fairShare, oneLine } from "../system/wording.ts";
import { describeDrift, measureDrift } from "./checkpoint/drift.ts";
import { readCheckpoint } from "./checkpoint/store.ts";
import { FableFolder, MEMORY_ROOM } from "./fable-folder.ts";
import { JOURNALS, KINDS, readJournal } from "./journals/entries.ts";
import { splitSections } from "./sections.ts";

const INTRODUCTION = "Notes from earlier sessions. They describe the past; the user's request and the code come first.";
/** For the runner's label. */
const LABEL_ROOM = 40;
const ENTRIES_PER_JOURNAL = 3;

/** A part of the message, which can give itself in any length. */
type Part = (room: number) => string;

function lengthsOf(texts: readonly string[]): number[] {
  return texts.map(({ length }) => length);
}

/** Each section is shortened by itself, so that a long list of what is done cannot push out what comes next. */
function shortenSections(markdown: string, room: number): string {
  const sections = splitSections(markdown)
    .filter(({ heading, body }) => body || !/^(checkpoint[^\p{L}]*|state)$/iu.test(heading))
    .map(({ heading, body }) => [heading, body].filter(Boolean).join(":\n"));
  const share = fairShare(lengthsOf(sections), room - sections.length);
  return clip(sections.map((section) => clip(section, Math.max(share, 60))).join("\n"), room);
}

function checkpointPart(folder: FableFolder): Part | undefined {
  const checkpoint = readCheckpoint(folder);
  if (!checkpoint) return undefined;
  const drift = describeDrift(checkpoint, measureDrift(folder.project, checkpoint), 3);
  return (room) => {
    const head = `# Checkpoint (\`fable checkpoint load\` shows all of ${folder.shown(checkpoint.name)})`;
    const top = `${head}\n${clip(drift, Math.floor(room / 3))}\n`;
    return top + shortenSections(checkpoint.markdown, room - top.length);
  };
}

function handoffPart(folder: FableFolder): Part | undefined {
  const note = folder.read("HANDOFF.md")?.trim();
  if (!note) return undefined;
  return (room) => clip(`# Handoff (delete ${folder.shown("HANDOFF.md")} once you have read all of it)\n${note}`, room);
}

/** Each journal's newest entry comes before any journal's second, and details only once all titles fit. */
function entriesPart(folder: FableFolder): Part | undefined {
  const entries = KINDS.flatMap((kind) =>
    readJournal(folder, kind)
      .filter(({ level }) => level > 1)
      .reverse()
      .sort((a, b) => b.date.localeCompare(a.date))
      .slice(0, ENTRIES_PER_JOURNAL)
      .map(({ heading, body }, age) => ({
        age,
        title: `- ${JOURNALS[kind].file}: ${oneLine(heading, 140)}`,
        detail: oneLine(body.replace(/^- |\*\*/g, "").replaceAll("\n- ", "; "), 200),
      })),
  ).sort((a, b) => a.age - b.age);
  if (entries.length === 0) return undefined;
  const head = "# Latest entries (search all with `fable recall WORDS`)";
  return (room) => {
    const detailed = entries.map(({ age, title, detail }) => (age === 0 && detail ? `${title}\n  ${detail}` : title));
    const full = [head, ...detailed].join("\n");
    return full.length <= room ? full : clip([head, ...entries.map(({ title }) => title)].join("\n"), room);
  };
}

function pointers(folder: FableFolder): string[] {
  return [
    ["INDEX.md", "maps this project: read it before you explore."],
    ["PROGRESS.md", "holds the milestones of the long task."],
  ].flatMap(([name = "", about]) => (folder.read(name) ? `${folder.shown(name)} ${about}` : []));
}

function memoryMessage(folder: FableFolder, room: number): string | undefined {
  const parts = [checkpointPart(folder), handoffPart(folder), entriesPart(folder)].filter((part) => part !== undefined);
  const lines = pointers(folder);
  if (parts.length === 0) return lines.join("\n") || undefined;
  const head = [INTRODUCTION, ...lines].join("\n");
  const left = room - head.length - 2 * parts.length;
  const share = fairShare(lengthsOf(parts.map((part) => part(left))), left);
  return clip([head, ...parts.map((part) => part(share))].join("\n\n"), room);
}

export default {
  SessionStart({ source }, { project }) {
    const folder = new FableFolder(project);
    const room = source === "compact" ? MEMORY_ROOM.afterCompaction : MEMORY_ROOM.atStart;
    const message = memoryMessage(folder, room - LABEL_ROOM);
    return [...(message ? [advise(message)] : []), ...[...new Set(folder.problems)].map((problem) => notify(problem))];
  },
} satisfies Handlers;
