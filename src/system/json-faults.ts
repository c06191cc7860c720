import { type JSONVisitor, printParseErrorCode, visit } from "jsonc-parser";
import { splitLines } from "./encoding.ts";
import { Failure } from "./errors.ts";

/** The library recurses, so far deeper text would overflow the stack. */
const DEEPEST = 500;

/** Such as `line 3, column 7`. */
export function positionOf(text: string, offset: number): string {
  const lines = splitLines(text.slice(0, offset));
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

/** Such as `line 3, column 7: comma expected.` Comments and trailing commas are no fault here. */
export function firstJsonFault(source: string): string | undefined {
  let depth = 0;
  const stopAt = (offset: number, words: string): never => {
    throw new Failure(`${positionOf(source, offset)}: ${words.toLowerCase()}.`);
  };
  const enter = (offset: number): void => {
    if (++depth > DEEPEST) stopAt(offset, `nested more than ${DEEPEST} levels deep`);
  };
  const leave = (): void => {
    depth--;
  };
  const visitor: JSONVisitor = {
    onObjectBegin: enter,
    onArrayBegin: enter,
    onObjectEnd: leave,
    onArrayEnd: leave,
    onError: (code, offset) => stopAt(offset, printParseErrorCode(code).replace(/(?<=[a-z])(?=[A-Z])/g, " ")),
  };
  try {
    visit(source, visitor, { allowTrailingComma: true, allowEmptyContent: true });
    return undefined;
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}
