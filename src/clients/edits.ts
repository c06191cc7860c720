// The three ways in which edit tools say what they write: whole files, replacements and patches.
import { absolutePath } from "../system/paths.ts";
import { asShape, text } from "../system/shape.ts";
import type { EditedFile, ProposedText } from "./action.ts";

type Proposal = EditedFile["proposed"];

interface Replacement {
  readonly old: unknown;
  readonly added: unknown;
  readonly everywhere?: unknown;
}

function withPlainLineEnds(value: unknown): string {
  return (asShape(text, value) ?? "").replaceAll("\r\n", "\n");
}

function withReplacement({ before, after, isGuess }: ProposedText, change: Replacement): ProposedText {
  const [old, added] = [withPlainLineEnds(change.old), withPlainLineEnds(change.added)];
  if (old === "" && after === "") return { before, after: added, isGuess };
  // Clients match more loosely than this.
  if (old === "" || !after.includes(old)) return { before: before + old, after: after + added, isGuess: true };
  return {
    before,
    after: change.everywhere ? after.replaceAll(old, () => added) : after.replace(old, () => added),
    isGuess,
  };
}

export function writing(content: unknown): Proposal {
  return (current) => ({ before: withPlainLineEnds(current), after: withPlainLineEnds(content), isGuess: false });
}

export function replacing(changes: readonly Replacement[]): Proposal {
  return (current) => {
    const before = withPlainLineEnds(current);
    return changes.reduce(withReplacement, { before, after: before, isGuess: false });
  };
}

/** None if the call names no file. */
export function editedFile(
  path: unknown,
  cwd: string,
  proposed: Proposal,
  known: { readonly isNew: boolean; readonly earlierText?: unknown },
): EditedFile[] {
  if (!text.fits(path) || path === "") return [];
  return [
    { path: absolutePath(path, cwd), proposed, isNew: known.isNew, earlierText: asShape(text, known.earlierText) },
  ];
}

function hunksIn(body: string): Replacement[] {
  return `\n${body}`.split("\n@@").flatMap((hunk) => {
    const lines = hunk.split("\n").slice(1);
    const without = (mark: string): string =>
      lines.flatMap((line) => (line.startsWith(mark) || line.startsWith("***") ? [] : [`${line.slice(1)}\n`])).join("");
    return lines.length > 0 ? [{ old: without("+"), added: without("-") }] : [];
  });
}

/** The files of an `apply_patch`, the edit tool of GPT models. A moved file counts at both ends. */
export function patchedFiles(patch: string, cwd: string): EditedFile[] {
  const sections: { verb: string; path: string; lines: string[] }[] = [];
  for (const line of withPlainLineEnds(patch).trimEnd().split("\n")) {
    const [head = "", ...rest] = line.trim().split(" File: ");
    if (head.startsWith("*** ") && rest.length > 0)
      sections.push({ verb: head.slice(4), path: rest.join(" File: "), lines: [] });
    else sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ verb, path, lines }) => {
    const emptied = editedFile(path, cwd, writing(""), { isNew: false });
    if (verb === "Delete") return emptied;
    const target = lines[0]?.startsWith("*** Move to: ")
      ? lines.shift()?.slice("*** Move to: ".length).trim()
      : undefined;
    const hunks = (): Replacement[] => hunksIn(lines.join("\n"));
    const proposed: Proposal = (current) => (verb === "Add" ? writing(hunks()[0]?.added) : replacing(hunks()))(current);
    return [...(target ? emptied : []), ...editedFile(target ?? path, cwd, proposed, { isNew: verb === "Add" })];
  });
}
