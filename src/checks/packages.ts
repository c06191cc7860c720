// How many packages one command checks, which tells what a cut of its output can hide.
import { join } from "node:path";
import { type Command, texts } from "../shell/command.ts";
import { readTextFile } from "../system/files.ts";
import { asShape, mapOf, object, parseJson, text } from "../system/shape.ts";

const MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
/** Turborepo, Nx, Lerna and Yarn are absent: they end on the failure, or on a list of failures. */
const ACROSS_PACKAGES = / (?:-ws|--workspaces|-r|--recursive)(?= |$)| (?:-F|--filter)[ =]\S*(?:\*|\.\.\.)/;
const NAMES_PACKAGE = / (?:-[wF]|--workspace|--filter)[ =]/g;

const withScripts = object({ scripts: mapOf(text) });

/** Those of a folder's `package.json`. A file that cannot be read has none. */
export function scriptsIn(folder: string): Map<string, string> {
  try {
    const manifest = parseJson(readTextFile(join(folder, "package.json"))?.text ?? "");
    return new Map(Object.entries(asShape(withScripts, manifest)?.scripts ?? {}));
  } catch {
    return new Map();
  }
}

function isAcrossPackages(line: string): boolean {
  return line.split(/[;&|]/).some((part) => {
    const [call = ""] = part.trim().split(" -- ");
    const isAcross = ACROSS_PACKAGES.test(call) || (call.match(NAMES_PACKAGE)?.length ?? 0) > 1;
    return isAcross && /^(?:npm|pnpm|bun) /.test(call);
  });
}

/** It runs in several packages, itself or by its script, and one that passes can print after one that failed. */
export function outlastsFailures({ program, args, cwd }: Command): boolean {
  if (!MANAGER.test(program)) return false;
  const words = texts(args);
  const scripts = cwd === undefined ? undefined : scriptsIn(cwd);
  return [[program, ...words].join(" "), ...words.flatMap((word) => scripts?.get(word) ?? [])].some(isAcrossPackages);
}

export function testsOneGoPackage({ program, args }: Command): boolean {
  const paths = texts(args).filter((word) => /^\.|\/|^(?:all|std)$/.test(word));
  const isKnown = !args.some(({ unresolved, glob, assumedEmpty }) => unresolved || glob || assumedEmpty?.length);
  return program === "go" && isKnown && paths.length <= 1 && !/\.\.\.|^(?:all|std)$/.test(paths[0] ?? "");
}
