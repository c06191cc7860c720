import { type Command, texts } from "../shell/command.ts";
import type { Step } from "./effect.ts";

const SCRATCH_NAME = /(^|[_-])(probe|scratch|te?mp|test|throwaway)([_\d-]|$)/i;
const SWITCHES_SERVER = /^(kubectx|kubens) | (use-context|context use|config set|account set) /;

/**
 * The commands that remove what an earlier one made, as in `createdb trial && … && dropdb trial`: the same words, but
 * for the verb. A thing of that name may be there already, so either the name says that it is scratch, or the creation
 * has to succeed first.
 */
export function removalsOfOwnMaking(steps: readonly Step[]): Set<Command> {
  const made = new Set<string>();
  const removals = new Set<Command>();
  for (const { command } of steps) {
    const words = [command.program, ...texts(command.args)].filter((word) => !/^(-f|--force|--if-exists)$/.test(word));
    const line = words.join(" ");
    if (SWITCHES_SERVER.test(line)) made.clear();
    const setting = JSON.stringify([command.place, command.env]);
    const creation = line.replace(/^drop(?=db )|(?<= )(rm|remove|delete)(?= )/, "create");
    if (creation !== line && made.has(setting + creation)) removals.add(command);
    if (creation === line && (words.some((word) => SCRATCH_NAME.test(word)) || provesNew(command)))
      made.add(setting + line);
  }
  return removals;
}

/** `docker volume create` also succeeds when the volume exists. */
function provesNew({ decidesStatus, afterFailure, place, args }: Command): boolean {
  return decidesStatus && !afterFailure && place === "local" && !texts(args).includes("volume");
}
