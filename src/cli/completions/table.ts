import { flagsOf, positionalsOf } from "../kit/arguments.ts";
import { allCommands, type Command } from "../kit/command.ts";

export interface Offer {
  readonly word: string;
  readonly description: string;
}

/** What can be typed after `path`, such as `fable card`. */
export interface Completions {
  readonly path: string;
  readonly words: readonly Offer[];
  readonly flags: readonly Offer[];
  /** Flags that take a value. No choices means any text, and the shell offers files. */
  readonly values: readonly { readonly flag: string; readonly choices: readonly string[] }[];
}

const HELP = { word: "--help", description: "Show help" };

export async function completionTable(root: Command): Promise<Completions[]> {
  const nodes: [string[], Command][] = [[[], root], ...(await allCommands(root))];
  return nodes.map(([names, node]) => {
    const path = ["fable", ...names].join(" ");
    if (node.subCommands) {
      const children = nodes.filter(([other]) => other.length > 0 && other.slice(0, -1).join(" ") === names.join(" "));
      const words = children.map(([other, child]) => ({
        word: other.at(-1) ?? "",
        description: child.meta.description,
      }));
      const version = node === root ? [{ word: "--version", description: "Show the version" }] : [];
      return { path, words, flags: [HELP, ...version], values: [] };
    }
    const flags = flagsOf(node.args);
    return {
      path,
      words: positionalsOf(node.args).flatMap(([, { options = [], description }]) =>
        options.map((word) => ({ word, description })),
      ),
      flags: [...flags.map(([name, { description }]) => ({ word: `--${name}`, description })), HELP],
      values: flags
        .filter(([, flag]) => flag.type !== "boolean")
        .map(([name, flag]) => ({ flag: `--${name}`, choices: flag.options ?? [] })),
    };
  });
}
