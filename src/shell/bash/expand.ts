import { forEachChild, type HereDoc, type SyntaxNode, type Word as WordNode, type WordPart } from "unbash";
import { UNKNOWN, unknownWord, type Word } from "../command.ts";
import { parentPath } from "../paths.ts";
import { substitutedText } from "../printed.ts";
import { checkDepth } from "../script.ts";
import { expandBraces, markBraces } from "./braces.ts";
import { parameterValue, variableValue } from "./parameters.ts";
import { barePieces, joinUnsplit, type Piece, splitFields } from "./pieces.ts";
import { type Context, lookUp } from "./shell.ts";
import { readSubstitution } from "./walk.ts";

/** The arguments that one word of the source becomes. Commands inside it are read on the way. */
export function expandWord(node: WordNode, context: Context): Word[] {
  context.budget.spend("words", 1);
  if (!node.parts && !/[\\~\uFFFC]/.test(node.text)) return [{ text: node.value }];
  const words = expandBraces(piecesOf(node, context), context.budget).flatMap((pieces) => {
    context.budget.spend("characters", lengthOf(pieces));
    return splitFields(withHome(pieces, context));
  });
  context.budget.spend("words", words.length > 1 ? words.length / 4 : 0);
  return words;
}

/** A word in a place where bash neither splits nor matches it, such as an assignment. */
export function expandUnsplit(node: WordNode, context: Context): Word {
  const pieces = withHome(piecesOf(node, context), context);
  context.budget.spend("characters", lengthOf(pieces));
  return joinUnsplit(pieces);
}

export function expandHereDoc({ body, delimiter }: HereDoc, context: Context): string {
  if (delimiter?.quoted) return body.text;
  if (!body.parts) return body.text.replace(/\\([$`\\])/g, "$1");
  const pieces = body.parts.flatMap((part) => partPieces(part, "quoted", context));
  context.budget.spend("characters", lengthOf(pieces));
  return pieces.map((piece) => piece.text).join("");
}

/**
 * Reads the commands inside arithmetic, and forgets the variables that it changes.
 * The walk keeps its own stack, since a long sum is a very deep tree.
 */
export function readEmbedded(root: SyntaxNode, context: Context): void {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const changed = changedBy(node);
    if (changed?.type === "ArithmeticWord") context.shell.variables.set(changed.value, [unknownWord()]);
    if (node.type === "Script") readSubstitution(node, context);
    else forEachChild(node, (child) => void waiting.push(child));
  }
}

function changedBy(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === "ArithmeticUnary") return /^(\+\+|--)$/.test(node.operator) ? node.operand : undefined;
  return node.type === "ArithmeticBinary" && /^([-+*/%&|^]|<<|>>)?=$/.test(node.operator) ? node.left : undefined;
}

function lengthOf(pieces: readonly Piece[]): number {
  return pieces.reduce((sum, piece) => sum + piece.text.length + 1, 0);
}

function piecesOf(node: WordNode, context: Context): Piece[] {
  const pieces = node.parts?.flatMap((part) => partPieces(part, "expanded", context)) ?? barePieces(node.text);
  if (!context.unknownSource) return pieces;
  return pieces.map((piece) => (piece.outputOf ? piece : { ...piece, outputOf: context.unknownSource }));
}

function partPieces(part: WordPart, role: "quoted" | "expanded", context: Context): Piece[] {
  switch (part.type) {
    case "Literal":
      return role === "quoted" ? [{ role, text: part.value }] : barePieces(part.text);
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ role: "quoted", text: part.value }];
    case "DoubleQuoted":
    case "LocaleString":
      if (part.parts.length === 0) return [{ role: "quoted", text: "" }];
      return part.parts.flatMap((child) => partPieces(child, "quoted", context));
    case "Glob":
    case "ExtendedGlob":
      readEmbedded(part, context);
      return [{ role: "bare", text: part.text }];
    case "BraceExpansion": {
      const inner =
        part.parts?.flatMap((child) => partPieces(child, role, context)) ?? barePieces(part.text.slice(1, -1));
      return [{ role: "brace", text: "{" }, ...inner.flatMap(markBraces), { role: "brace", text: "}" }];
    }
    case "SimpleExpansion":
      return valuePieces(variableValue(part.text.slice(1), context), role, context);
    case "ParameterExpansion": {
      checkDepth(context.depth);
      const inside = { ...context, depth: context.depth + 1 };
      const values = parameterValue(part, context, (node) => expandUnsplit(node, inside));
      return valuePieces(values, role, context);
    }
    case "CommandExpansion": {
      const source = part.script && readSubstitution(part.script, context);
      const text = source && substitutedText(source, context.surroundings);
      if (text === undefined) return [{ role, ...unknownWord(source), mayBeEmpty: true }];
      const { glob, outputOf, assumedEmpty } = source?.args.at(-1) ?? {};
      return [{ role, text, glob, outputOf, assumedEmpty }];
    }
    case "ProcessSubstitution": {
      const outputOf = part.script && readSubstitution(part.script, context);
      return [{ role: "quoted", text: `/dev/fd/${UNKNOWN}`, outputOf }];
    }
    case "ArithmeticExpansion":
      readEmbedded(part, context);
      return [{ role, text: UNKNOWN }];
  }
}

function valuePieces(values: readonly Word[], role: Piece["role"], context: Context): Piece[] {
  context.budget.spend("words", Math.max(0, values.length - 1));
  return values.flatMap((value, index): Piece[] => {
    const piece = { ...value, role };
    return index === 0 ? [piece] : [{ role: "gap", text: " " }, piece];
  });
}

/** Replaces a leading `~` or `~name`. */
function withHome(pieces: readonly Piece[], context: Context): readonly Piece[] {
  const [first, ...rest] = pieces;
  const match = first?.role === "bare" ? /^~([\w.-]*|\+)(\/.*)?$/s.exec(first.text) : null;
  if (!match || (match[2] === undefined && rest.length > 0)) return pieces;
  const [, user = "", path = ""] = match;
  const variable = user === "+" ? "PWD" : user === "-" ? "OLDPWD" : "HOME";
  const folder = lookUp(variable, context)?.[0]?.text ?? `/home/${UNKNOWN}`;
  const isOwn = variable !== "HOME" || user === "" || folder.endsWith(`/${user}`);
  const homes = parentPath(folder) === "/Users" ? "/Users" : "/home";
  const text = isOwn ? folder : user === "root" ? "/root" : `${homes}/${user}`;
  return [{ role: "quoted", text }, { role: "bare", text: path }, ...rest];
}
