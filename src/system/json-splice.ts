// Edits JSON text in place. The library's own `modify` reflows neighbours, so adding and removing would not cancel out.
import { type Node, parseTree } from "jsonc-parser";
import { lineEndOf } from "./encoding.ts";

export type JsonPath = readonly (string | number)[];

/** White space, a comment or a comma. */
interface Filler {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const LINE_BREAK = /[\r\n]/;
/** The default of Prettier and Biome. */
export const LINE_WIDTH = 80;

/** Indented as formatters do it, who keep a short list of texts on one line. */
export function formatJson(value: unknown, indent = "  "): string {
  return JSON.stringify(value, undefined, indent).replace(/^.*\[\n(?:\s*"(?:[^"\\]|\\.)*",?\n)+\s*\]/gm, (list) => {
    const line = list.replace(/,\n\s*/g, ", ").replace(/\n\s*/g, "");
    return line.length < LINE_WIDTH ? line : list;
  });
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function spliced(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function fillersFrom(text: string, offset: number): Filler[] {
  const filler = /\s+|\/\/[^\r\n]*|\/\*[\s\S]*?\*\/|,/y;
  filler.lastIndex = offset;
  const fillers: Filler[] = [];
  for (let match = filler.exec(text); match; match = filler.exec(text)) {
    fillers.push({ text: match[0], start: match.index, end: filler.lastIndex });
  }
  return fillers;
}

/** Text nested so deep that the library overflows the stack holds nothing. `firstJsonFault` names it. */
function rootOf(text: string): Node | undefined {
  try {
    return parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Of two equal keys the last one counts, as it does for the client. */
export function nodeAt(text: string, path: JsonPath): Node | undefined {
  let node = rootOf(text);
  for (const step of path) {
    if (node?.type !== (typeof step === "number" ? "array" : "object")) return undefined;
    const members: Node[] = node.children ?? [];
    node =
      typeof step === "number"
        ? members[step]
        : members.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  }
  return node;
}

/** A value as the file spells it. */
export function sourceAt(text: string, path: JsonPath): string | undefined {
  const node = nodeAt(text, path);
  return node && text.slice(node.offset, endOf(node));
}

export function replaceSource(text: string, path: JsonPath, source: string): string {
  const node = nodeAt(text, path);
  return node ? spliced(text, node.offset, endOf(node), source) : text;
}

function lineBefore(text: string, offset: number): string {
  return text.slice(Math.max(text.lastIndexOf("\n", offset), text.lastIndexOf("\r", offset)) + 1, offset);
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(lineBefore(text, offset))?.[0] ?? "";
}

function indentUnit(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

/** A member with the white space before it: on lines of its own if there is an indent, else in line. */
function renderMember(text: string, key: string | undefined, value: unknown, indent: string | undefined): string {
  const name = key === undefined ? "" : `${JSON.stringify(key)}:`;
  if (indent === undefined) return name + JSON.stringify(value);
  const member = `\n${name && `${name} `}${formatJson(value, indentUnit(text))}`;
  return member.replaceAll("\n", lineEndOf(text) + indent);
}

function fillEmpty(text: string, container: Node, key: string | undefined, value: unknown): string {
  const [start, end] = [container.offset + 1, endOf(container) - 1];
  const outer = indentAt(text, container.offset);
  const onOneLine = container.parent !== undefined && !LINE_BREAK.test(text.trim());
  const member = renderMember(text, key, value, onOneLine ? undefined : outer + indentUnit(text));
  if (onOneLine || /[^ \t]/.test(text.slice(start, end))) return spliced(text, start, start, member);
  return spliced(text, start, end, member + lineEndOf(text) + outer);
}

function appendMember(text: string, container: Node, key: string | undefined, value: unknown): string {
  const last = container.children?.at(-1);
  if (!last) return fillEmpty(text, container, key, value);
  const fillers = fillersFrom(text, endOf(last));
  const trailingComma = fillers.find((filler) => filler.text === ",");
  const from = trailingComma?.end ?? endOf(last);
  // A comment on the last member's line stays with that member.
  let anchor = from;
  for (const filler of fillers.filter(({ start }) => start >= from)) {
    if (filler.text.startsWith("/")) anchor = filler.end;
    else if (LINE_BREAK.test(filler.text)) break;
  }
  const before = lineBefore(text, last.offset);
  const indent = before.trim() === "" ? before : indentAt(text, container.offset) + indentUnit(text);
  const spansLines = LINE_BREAK.test(text.slice(container.offset, endOf(container)));
  const member = renderMember(text, key, value, spansLines ? indent : undefined);
  if (trailingComma) return spliced(text, anchor, anchor, `${member},`);
  return spliced(spliced(text, anchor, anchor, member), from, from, ",");
}

/** Sets a key, making the objects above it where they are missing. The text must hold an object. */
export function setValue(text: string, path: readonly string[], value: unknown): string {
  if (nodeAt(text, path)) return replaceSource(text, path, JSON.stringify(value));
  const key = path.at(-1);
  if (key === undefined) throw new Error("The text holds no JSON value.");
  const parent = nodeAt(text, path.slice(0, -1));
  return parent ? appendMember(text, parent, key, value) : setValue(text, path.slice(0, -1), { [key]: value });
}

/** Adds to the end of a list, making the list where it is missing. */
export function appendValue(text: string, path: readonly string[], ...values: unknown[]): string {
  if (values.length === 0) return text;
  const list = nodeAt(text, path);
  if (!list) return setValue(text, path, values);
  return appendValue(appendMember(text, list, undefined, values[0]), path, ...values.slice(1));
}

/** Takes out a key or a list item, and exactly the comma and white space that adding it brought. Comments stay. */
export function removeValue(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  const container = member?.parent;
  if (!member || !container?.children) return text;
  const previous = container.children[container.children.indexOf(member) - 1];
  const before = fillersFrom(text, previous ? endOf(previous) : container.offset + 1);
  const after = fillersFrom(text, endOf(member));
  const ownComma = after.find((filler) => filler.text === ",");
  const rest = ownComma ? spliced(text, ownComma.start, ownComma.end) : text;
  const following = rest.slice(endOf(member));
  if (!previous && container.children.length > 1) return rest.slice(0, member.offset) + following.trimStart();

  const lastKept = before.findLast((filler) => filler.text.trim() !== "");
  // Whatever follows on this line must not end up inside a line comment.
  const needsLineBreak = lastKept?.text.startsWith("//") && !/^[\r\n]/.test(following);
  const without = rest.slice(0, needsLineBreak ? member.offset : (lastKept?.end ?? container.offset + 1)) + following;
  const earlierComma = ownComma ? undefined : before.find((filler) => filler.text === ",");
  return earlierComma ? spliced(without, earlierComma.start, earlierComma.end) : without;
}
