import { type Command, literal, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { hasWildcard } from "../../shell/wildcard.ts";
import { deletions, departures, type Effect, type Program, writes } from "../effect.ts";
import { BLANK_SOURCE, printsOldVersion } from "./redirects.ts";
import { isHome, isSystem, placeOf } from "./system-places.ts";

export function copies(sources: readonly Word[], to: Word, moves: boolean = false): Effect[] {
  if (to.text === "/dev/null") return moves ? deletions(sources, true) : [];
  return sources.map((target) => ({ kind: "copy", target, to, moves }));
}

const rm: Program = {
  names: ["rm", "grm", "srm", "unlink"],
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
  names: ["rimraf", "del-cli", "premove"],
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
  names: ["shred", "gshred"],
  effects: ({ args }) => writes("overwrite", readOptions(args, { valued: "-n --iterations -s --size" }).operands),
};

const truncate: Program = {
  names: ["truncate"],
  effects({ args }) {
    const options = readOptions(args, { valued: "-s --size -r --reference" });
    const empties = options.values("-s", "--size").some(({ text }) => /^<?0+[a-z]*$/i.test(text));
    return writes(empties ? "overwrite" : "write", options.operands);
  },
};

const dd: Program = {
  names: ["dd"],
  effects({ args }) {
    const operand = (key: string): Word[] =>
      args.filter(({ text }) => text.startsWith(key)).map((word) => ({ ...word, text: word.text.slice(key.length) }));
    return writes(operand("if=").some(({ text }) => BLANK_SOURCE.test(text)) ? "overwrite" : "write", operand("of="));
  },
};

const copyOrMove: Program = {
  names: ["cp", "mv", "install", "ln"],
  effects(command) {
    const { program, args } = command;
    const options = readOptions(args, { valued: "-t --target-directory -S --suffix -m -o -g" });
    const [folder] = options.values("-t", "--target-directory");
    const sources = folder ? options.operands : options.operands.slice(0, -1);
    const destination = folder ?? options.operands.at(-1);
    if (!destination || sources.length === 0) return [];
    if (sources.every(({ text }) => BLANK_SOURCE.test(text))) return writes("overwrite", [destination]);
    // The destination may be a file or a folder, which only the disk can tell.
    const inFolder = sources.map(({ text }) => literal(`${destination.text}/${text.slice(text.lastIndexOf("/") + 1)}`));
    return [
      ...writes("write", [destination, ...inFolder]),
      ...(program === "mv" ? departures(sources) : []),
      ...(program === "mv" ? sources.flatMap((source) => displacement(source, command)) : []),
      ...(program === "ln" ? [] : copies(sources, destination, program === "mv")),
    ];
  },
};

function displacement(source: Word, command: Command): Effect[] {
  const place = placeOf(source, command);
  if (!isSystem(place) && !isHome(place)) return [];
  const what = `move ${place} away from where every program expects it`;
  return [{ kind: "harm", area: "machine", what, instead: "Copy it, or move only the files that you mean." }];
}

const tee: Program = {
  names: ["tee", "sponge"],
  effects(command) {
    const options = readOptions(command.args);
    const reverts = command.pipedFrom !== undefined && printsOldVersion(command.pipedFrom);
    if (options.has("-a", "--append") || !(reverts || getsNoInput(command))) return writes("write", options.operands);
    return options.operands.map((target) => ({ kind: "overwrite", target, reverts }));
  },
};

const inPlaceEditors: Program = {
  names: ["sed", "gsed", "perl", "yq", "sd"],
  effects({ program, args }) {
    const options = readOptions(args, { valued: "-e --expression -f" });
    if (program !== "sd" && !options.has("-i", "--in-place", "--inplace")) return [];
    const deletesEveryLine = options.operands.some(({ text }) => /^(1,\$)?d$/.test(text));
    return writes(deletesEveryLine ? "overwrite" : "write", options.operands);
  },
};

function getsNoInput({ input, redirects }: Command): boolean {
  return input?.trim() === "" || redirects.some(({ mode, target }) => mode === "read" && target.text === "/dev/null");
}

export const filePrograms: readonly Program[] = [rm, rimraf, shred, truncate, dd, copyOrMove, tee, inPlaceEditors];
