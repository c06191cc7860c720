import { type Command, lastSeparator, literal, type Word } from "../shell/command.ts";
import { readOptions } from "../shell/options.ts";
import { isHome, isSystem, reachedPath } from "../shell/paths.ts";
import { hasWildcard } from "../shell/wildcard.ts";
import { deletions, departures, type Effect, writes } from "./effect.ts";
import { nothingElse, type Program, writing } from "./program.ts";
import { BLANK_SOURCE, printsOldVersion } from "./redirects.ts";

export function copies(sources: readonly Word[], to: Word, moves: boolean, recursive: boolean = true): Effect[] {
  if (to.text === "/dev/null") return moves ? deletions(sources, true) : [];
  return sources.map((target) => ({ kind: "copy", target, to, moves, recursive }));
}

/** A copy or a move, in any shell. */
export function transfer(
  sources: readonly Word[],
  destination: Word,
  { moves, replaces, recursive }: Record<"moves" | "replaces" | "recursive", boolean>,
): Effect[] {
  return [
    ...arrivals(sources, destination, replaces),
    ...(moves ? departures(sources) : []),
    ...copies(sources, destination, moves, moves || recursive),
  ];
}

/** The destination may be a file or a folder, which only the disk can tell. */
function arrivals(sources: readonly Word[], destination: Word, replaces: boolean): Effect[] {
  const inFolder = sources.map((content): Effect => {
    const target = literal(`${destination.text}/${content.text.slice(lastSeparator(content.text) + 1)}`);
    return { kind: "write", target, replaces, content };
  });
  return [{ kind: "write", target: destination, replaces, content: sources[0] }, ...inFolder];
}

const rm: Program = {
  names: "rm grm srm unlink",
  effects({ args }) {
    const options = readOptions(args);
    // GNU programs accept any unambiguous start of a long option.
    const recursive =
      options.has("-r", "-R") || args.some(({ text }) => text.length > 2 && "--recursive".startsWith(text));
    return deletions(options.operands, recursive);
  },
};

/** These match wildcards themselves, so quotes do not stop them. */
const rimraf: Program = {
  names: "rimraf del-cli premove",
  effects({ args }) {
    const options = readOptions(args);
    if (options.has("--dry-run", "-d", "-h")) return [];
    return deletions(
      options.operands.map((word) => ({ ...word, glob: hasWildcard(word.text) })),
      true,
    );
  },
};

const shred: Program = {
  names: "shred gshred",
  effects: ({ args }) => writes("overwrite", readOptions(args, { valued: "-n --iterations -s --size" }).operands),
};

const truncate: Program = {
  names: "truncate",
  effects({ args }) {
    const options = readOptions(args, { valued: "-s --size -r --reference" });
    const empties = options.values("-s", "--size").some(({ text }) => /^<?0+[a-z]*$/i.test(text));
    return writes(empties ? "overwrite" : "write", options.operands);
  },
};

const dd: Program = {
  names: "dd",
  effects({ args }) {
    const operand = (key: string): Word[] =>
      args.filter(({ text }) => text.startsWith(key)).map((word) => ({ ...word, text: word.text.slice(key.length) }));
    if (operand("if=").some(({ text }) => BLANK_SOURCE.test(text))) return writes("overwrite", operand("of="));
    const replaces = !args.some(({ text }) => /notrunc|append/.test(text));
    return operand("of=").map((target) => ({ kind: "write", target, replaces }));
  },
};

const copyOrMove: Program = {
  names: "cp mv install ln",
  effects(command) {
    const { program, args } = command;
    const options = readOptions(args, { valued: "-t --target-directory -S --suffix -m -o -g" });
    const [folder] = options.values("-t", "--target-directory");
    const sources = folder ? options.operands : options.operands.slice(0, -1);
    const destination = folder ?? options.operands.at(-1);
    if (!destination || sources.length === 0) return [];
    if (sources.every(({ text }) => BLANK_SOURCE.test(text))) return writes("overwrite", [destination]);
    if (program === "ln") return arrivals(sources, destination, false);
    const keepsOld = options.has("-n", "--no-clobber", "-i", "--interactive", "-u", "--update", "-b", "--backup");
    const recursive = options.has("-r", "-R", "-a", "--recursive", "--archive");
    return [
      ...transfer(sources, destination, { moves: program === "mv", replaces: !keepsOld, recursive }),
      ...(program === "mv" ? sources.flatMap((source) => displacement(source, command)) : []),
    ];
  },
};

function displacement(source: Word, command: Command): Effect[] {
  const path = reachedPath(source, command);
  if (!isSystem(path) && !isHome(path)) return [];
  const what = `move ${path} away from where every program expects it`;
  return [{ kind: "harm", area: "machine", what, instead: "Copy it, or move only the files that you mean." }];
}

const tee: Program = {
  names: "tee sponge",
  effects(command) {
    const options = readOptions(command.args);
    const reverts = command.pipedFrom !== undefined && printsOldVersion(command.pipedFrom);
    const replaces = !options.has("-a", "--append");
    return options.operands.map((target) =>
      replaces && (reverts || getsNoInput(command))
        ? { kind: "overwrite", target, reverts }
        : { kind: "write", target, replaces, content: command.input },
    );
  },
};

function getsNoInput({ input, redirects }: Command): boolean {
  return input?.trim() === "" || redirects.some(({ mode, target }) => mode === "read" && target.text === "/dev/null");
}

export const filePrograms: readonly Program[] = [
  ...[rm, rimraf, shred, truncate, dd, copyOrMove, tee].map((entry) => ({ ...entry, writes: nothingElse })),
  { names: "touch rmdir", writes: ({ args }) => writing(readOptions(args, { valued: "-d -r -t" }).operands) },
  { names: "chmod chown chgrp", writes: ({ args }) => writing(readOptions(args).operands.slice(1), "inside") },
  { names: "mkdir", writes: ({ args }) => writing(readOptions(args, { valued: "-m --mode" }).operands, "records") },
];
