import { type Command, texts, type Word } from "../shell/command.ts";
import { readOptions } from "../shell/options.ts";
import { resolvePath } from "../shell/paths.ts";
import { fitsWildcard } from "../shell/wildcard.ts";
import { statOf } from "../system/files.ts";
import type { Effect, Entry } from "./effect.ts";
import { copies } from "./files.ts";
import { type Program, writing } from "./program.ts";

const VALUED =
  "-e --rsh --exclude --include -f --filter --exclude-from --files-from --backup-dir --chmod --chown --port";
export const ON_ANOTHER_MACHINE = /^[^/]{2,}:/;

export const rsync: Program = {
  names: "rsync",
  effects(command) {
    const options = readOptions(command.args, { valued: VALUED });
    const sources = options.operands.slice(0, -1);
    const destination = options.operands.at(-1);
    if (!destination || options.has("-n", "--dry-run", "--list-only", "-b", "--backup")) return [];
    const mirrors = texts(command.args).some((arg) => /^--del(ete.*)?$/.test(arg));
    if (!mirrors)
      return options.has("--exclude", "-f", "--filter")
        ? []
        : copies(sources, destination, options.has("--remove-source-files"));
    const excluded = options.has("--delete-excluded") ? [] : texts(options.values("--exclude"));
    return sources.flatMap((source) => mirroring(source, destination, excluded, command));
  },
  writes({ args }) {
    const options = readOptions(args, { valued: VALUED });
    const destinations = options.has("-n", "--dry-run", "--list-only") ? [] : options.operands.slice(1).slice(-1);
    return writing(
      destinations.filter(({ text }) => !ON_ANOTHER_MACHINE.test(text)),
      "inside",
    );
  },
};

/** `--delete` removes from the destination whatever the source lacks. */
export function mirroring(source: Word, destination: Word, excluded: readonly string[], command: Command): Effect[] {
  const copiesContents = /(^|\/)\.?$/.test(source.text);
  if (ON_ANOTHER_MACHINE.test(destination.text)) {
    if (!copiesContents || !/:(\/|~\/?|)$/.test(destination.text)) return [];
    const what = `delete everything in ${destination.text} that ${source.text} lacks`;
    return [{ kind: "harm", area: "machine", what, instead: "Name the folder to mirror, and try `--dry-run` first." }];
  }
  if (source.glob || source.unresolved) return [];
  const name = source.text.slice(source.text.search(/[^/:]*$/));
  const target = copiesContents ? destination : { ...destination, text: `${destination.text}/${name}` };
  const from = ON_ANOTHER_MACHINE.test(source.text) ? undefined : resolvePath(command.cwd, source.text);
  const isExcluded = (entry: Entry): boolean =>
    excluded.some((pattern) =>
      [entry.name, entry.relative].some((path) => fitsWildcard(pattern.replace(/^\/|\/$/g, ""), path)),
    );
  const finds = (entry: Entry): boolean => !isExcluded(entry) && !(from && statOf(`${from}/${entry.relative}`));
  const search = { minDepth: 1, maxDepth: Number.POSITIVE_INFINITY, selective: false, finds, skips: isExcluded };
  return [{ kind: "delete", target, recursive: true, search }];
}
