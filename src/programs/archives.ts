import { literal, type Word } from "../shell/command.ts";
import { type Options, readOptions } from "../shell/options.ts";
import { copies } from "./files.ts";
import type { Program } from "./program.ts";

/** The first word is options even without a dash, as in `tar xf`. */
export function readTarCall([mode, ...rest]: readonly Word[]): Options {
  const args = mode ? [literal(mode.text.replace(/^-?/, "-")), ...rest] : [];
  return readOptions(args, { valued: "-f --file -C --directory --exclude --strip-components" });
}

const tar: Program = {
  names: "tar",
  effects({ args }) {
    const options = readTarCall(args);
    const [archive] = options.values("-f", "--file");
    if (!archive || archive.text === "-" || !options.has("-c", "--create")) return [];
    const sources = options.has("-C", "--directory", "--exclude") ? [] : options.operands;
    return [
      { kind: "write", target: archive, replaces: true },
      ...copies(sources, archive, options.has("--remove-files")),
    ];
  },
};

const zip: Program = {
  names: "zip",
  effects({ args }) {
    const options = readOptions(args);
    const [archive, ...sources] = options.operands;
    if (!archive || !options.has("-r") || options.has("-x", "-i", "-d")) return [];
    return copies(sources, archive, options.has("-m"));
  },
};

export const archivePrograms: readonly Program[] = [tar, zip];
