import { fitsWildcard } from "../../shell/wildcard.ts";
import type { Entry } from "../effect.ts";

/** A condition on a listed entry. One that only leaves a few entries out is not selective. */
export interface Test {
  readonly selective: boolean;
  passes(entry: Entry): boolean;
}

export const ANY: Test = { selective: false, passes: () => true };

export function named(
  patterns: readonly string[],
  part: (entry: Entry) => string = ({ name }) => name,
  ignoreCase: boolean = true,
): Test {
  const wildcards = patterns.map((pattern) => (pattern === "*.*" ? "*" : pattern.replaceAll("\\", "/")));
  return {
    selective: !wildcards.includes("*"),
    passes: (entry) => wildcards.some((pattern) => fitsWildcard(pattern, part(entry), ignoreCase)),
  };
}

export function not(test: Test): Test {
  return { selective: false, passes: (entry) => !test.passes(entry) };
}

export function folders(wanted: boolean): Test {
  return { selective: false, passes: ({ isFolder }) => isFolder === wanted };
}

export function all(tests: readonly Test[]): Test {
  return {
    selective: tests.some((test) => test.selective),
    passes: (entry) => tests.every((test) => test.passes(entry)),
  };
}

export function either(tests: readonly Test[]): Test {
  return {
    selective: tests.every((test) => test.selective),
    passes: (entry) => tests.some((test) => test.passes(entry)),
  };
}
