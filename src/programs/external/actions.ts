import { type Command, texts } from "../../shell/command.ts";
import { isNamed } from "../../shell/program-names.ts";
import type { Harm } from "../effect.ts";
import type { Program } from "../program.ts";

/** One harmful use of a tool. Every pattern that is given must agree. */
export interface Action {
  /** Tested on the words that are not options, joined by spaces: `volume rm data`. */
  readonly verb?: RegExp;
  /** Tested on all the arguments, after any `NAME=value` that the text sets. */
  readonly given?: RegExp;
  readonly unless?: RegExp;
  readonly what: string;
}

interface Tool {
  readonly names: string;
  /** Harmless programs that a `*` in `names` takes in. */
  readonly except?: string;
  /** Options whose value may stand before the verb, separated by spaces. */
  readonly valued?: string;
  readonly actions: readonly Action[];
}

/** What the tools of one table have in common. */
export type Consequence = Omit<Harm, "kind" | "what"> & { readonly unless?: RegExp };

const REHEARSAL =
  /^(?:--?help|\/\?|--dry-?run(?:=(?!none|false).*)?|--preview(?:-only)?|--pretend|--generate-cli-skeleton|-w(?:hat(?:if?)?|i)(?::true)?)$/i;

/** Whether the command only prints help, or says what it would do. */
export function isRehearsal({ args }: Command): boolean {
  return args.some(({ text }, index) => REHEARSAL.test(text) && args[index + 1]?.text !== "none");
}

/** Turns a table of tools into entries. The first action that fits gives the effect. */
export function programsFor({ unless, ...consequence }: Consequence, tools: readonly Tool[]): Program[] {
  return tools.map(({ names, except = "", valued, actions }) => ({
    names,
    effects(command: Command): Harm[] {
      // A word with a space in it is a message or a query, never a verb or an option.
      const words = texts(command.args).map((text) => text.replace(/\s/g, "_"));
      const verb = verbWords(words, valued?.split(" ") ?? []).join(" ");
      const settings = Object.entries(command.env ?? {}).map(([name, value]) => `${name}=${value}`);
      const line = [...settings, ...words].join(" ");
      const asksHelp = /^(?:artisan )?help(?: |$)| help$/.test(verb) || (words.at(-1) === "-h" && verb !== "");
      if (asksHelp || isNamed(command.program, except) || isRehearsal(command) || unless?.test(line)) return [];
      const action = actions.find(
        (candidate) =>
          (candidate.verb?.test(verb) ?? true) &&
          (candidate.given?.test(line) ?? true) &&
          !candidate.unless?.test(line),
      );
      return action ? [{ kind: "harm", ...consequence, what: action.what }] : [];
    },
  }));
}

function verbWords(words: readonly string[], valued: readonly string[]): string[] {
  return words.filter((word, index) => !word.startsWith("-") && !valued.includes(words[index - 1] ?? ""));
}
