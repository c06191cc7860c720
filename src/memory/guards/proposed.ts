import type { ToolCall } from "../../clients/event.ts";
import { readTextFile, statOf } from "../../system/files.ts";
import { asShape, isRecord, text } from "../../system/shape.ts";

/** A file's text now and as a call would leave it, both with plain line ends. */
export interface Proposal {
  readonly path: string;
  readonly before: string;
  readonly after: string;
  /** `after` holds what is added, but not what is removed. */
  readonly partial?: boolean;
}

function withUnixLineEnds(value: unknown): string {
  return (asShape(text, value) ?? "").replaceAll("\r\n", "\n");
}

export function currentText(path: string): string {
  return statOf(path)?.isFile() ? withUnixLineEnds(readTextFile(path)?.text) : "";
}

function withEdit({ path, before, after }: Proposal, edit: Readonly<Record<string, unknown>>): Proposal {
  const [old, added] = [withUnixLineEnds(edit.old_string), withUnixLineEnds(edit.new_string ?? edit.new_source)];
  // The client matches more loosely than this, so an edit that cannot be placed is weighed by its own two sides.
  if (old === "" || !after.includes(old)) return { path, before: before + old, after: after + added };
  return {
    path,
    before,
    after: edit.replace_all ? after.replaceAll(old, () => added) : after.replace(old, () => added),
  };
}

export function proposedEdit(path: string, { toolName, input }: ToolCall): Proposal {
  const before = currentText(path);
  if (toolName === "Write") return { path, before, after: withUnixLineEnds(input.content) };
  const edits = Array.isArray(input.edits) ? input.edits.filter(isRecord) : [input];
  return edits.reduce<Proposal>(withEdit, { path, before, after: before });
}
