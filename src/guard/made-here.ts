import type { Step } from "../programs/effect.ts";
import { type Command, meets, texts } from "../shell/command.ts";

const SCRATCH_NAME = /(^|[_-])(probe|scratch|te?mp|test|throwaway)([_\d-]|$)/i;
const READS_MANIFESTS = /^(kubectl|oc) .*(-[fk]|--filename|--kustomize)[ =]/;
const SWITCHES_SERVER = /^(kubectx|kubens) | (use-context|context use|config set|account set) /;

/**
 * The commands that remove what an earlier one made, as in `createdb trial && … && dropdb trial`: the same words, but
 * for the verb. A thing of that name may be there already, so either the name says that it is scratch, or the creation
 * has to succeed first.
 */
export function removalsOfOwnMaking(steps: readonly Step[]): Set<Command> {
  const scratch = new Set<string>();
  const proven = new Map<string, Command>();
  const removals = new Set<Command>();
  for (const { command } of steps) {
    const words = [command.program, ...texts(command.args)].filter((word) => !/^(-f|--force|--if-exists)$/.test(word));
    const line = words.join(" ");
    if (SWITCHES_SERVER.test(line)) for (const made of [scratch, proven]) made.clear();
    const host = command.place === "remote" ? command.wrappedBy?.args[0]?.text : undefined;
    const creation = line.replace(/^drop(?=db )|(?<= )(rm|remove|delete)(?= )/, "create");
    // Manifests of the same name in another folder describe other things.
    const folder = READS_MANIFESTS.test([command.program, ...texts(command.args)].join(" ")) ? command.cwd : undefined;
    const key = JSON.stringify([command.place, host, folder, command.env, creation]);
    if (creation !== line) {
      // A trap also runs when the creation has failed.
      const isProven = proven.has(key) && command.decidesStatus && meets(command, proven.get(key)?.condition);
      if (scratch.has(key) || isProven) removals.add(command);
    } else if (namesScratch(words)) scratch.add(key);
    else if (provesNew(command)) proven.set(key, command);
  }
  return removals;
}

/** The value of an option, as in `-U test`, names a user, a server or a project, and not the thing. */
function namesScratch(words: readonly string[]): boolean {
  return words.some((word, index) => SCRATCH_NAME.test(word) && ![word, words[index - 1] ?? ""].some(isOtherOption));
}

function isOtherOption(word: string): boolean {
  return word.startsWith("-") && !/^--name(=|$)/.test(word);
}

/** `docker volume create`, and many creations of `az` and `aws`, also succeed when the thing exists. */
function provesNew({ program, decidesStatus, afterFailure, place, args }: Command): boolean {
  const isKnown = args.every(({ unresolved, assumedEmpty }) => !unresolved && !assumedEmpty);
  const failsIfThere = !/^(az|aws)$/.test(program) && !texts(args).includes("volume");
  return decidesStatus && !afterFailure && place === "local" && isKnown && failsIfThere;
}
