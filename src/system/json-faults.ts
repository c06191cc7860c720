import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { splitLines } from "./encoding.ts";

/** Such as `line 3, column 7: comma expected.` Comments and trailing commas are no fault here. */
export function firstJsonFault(source: string): string | undefined {
  const errors: ParseError[] = [];
  parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return undefined;
  const before = splitLines(source.slice(0, first.offset));
  const words = printParseErrorCode(first.error).replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  return `line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}: ${words.toLowerCase()}.`;
}
