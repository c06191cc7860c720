import { basename, dirname, join } from "node:path";
import type { EditedFile } from "../clients/action.ts";
import { hookSwitches, settingsNames, settingsPaths } from "../clients/files.ts";
import { textOrNothing } from "../clients/settings-file.ts";
import { wiringIn } from "../clients/settings-hooks.ts";
import type { Deletion, Overwrite, Rewrite } from "../programs/effect.ts";
import { PROJECT_CONFIG, userConfigPath } from "../project/config/paths.ts";
import type { Handlers, RuleContext } from "../project/rule.ts";
import { CONFIG_SUMMARIES, configSummariesDirectory, stateDirectory } from "../project/state/folders.ts";
import { type Command, texts } from "../shell/command.ts";
import { fitsWildcard } from "../shell/wildcard.ts";
import { holdsAny } from "../system/characters.ts";
import { statOf } from "../system/files.ts";
import { isWithin, realPath } from "../system/paths.ts";
import type { Objection } from "./objections.ts";
import { decide } from "./verdicts.ts";

/** What a shell command writes cannot be told in advance, so any change to a file that wires fable in counts. */
export function objectionsToShellChange(
  path: string,
  effect: Deletion | Overwrite | Rewrite,
  command: Command,
  context: RuleContext,
): Objection[] {
  const isPattern = effect.target.glob === true;
  const takesFolder =
    effect.kind === "delete"
      ? effect.recursive && !effect.search?.selective
      : effect.kind === "write" && effect.movesAway;
  const inside = [PROJECT_CONFIG, "fable.jsonc", ...settingsNames()]
    .filter((name) => (isPattern ? fitsWildcard(basename(path), name) : takesFolder))
    .map((name) => join(isPattern ? dirname(path) : path, name))
    .filter(statOf);
  const written = [command, command.pipedFrom]
    .flatMap((each) => (each ? [...texts(each.args), each.input] : []))
    .join(" ");
  return (inside.length > 0 ? inside : [path]).flatMap((file) => {
    if (isOwnFile(file, context))
      return effect.kind === "delete" && !statOf(file) ? [] : [changeTo("fable's own config", file)];
    const isWired =
      isClientSettings(file, context) &&
      (wiringIn(textOrNothing(file), file).length > 0 || holdsAny(written, "FABLE_", ...hookSwitches()));
    return isWired ? [changeTo("the settings that hold fable's hooks", file)] : [];
  });
}

/** An edit tool says what it writes, so the rest of a client's settings stays free to edit. */
function objectionsToEdit({ path, proposed }: EditedFile, context: RuleContext): Objection[] {
  if (isOwnFile(path, context)) return [changeTo("fable's own config", path)];
  if (!isClientSettings(path, context)) return [];
  const before = textOrNothing(path);
  const { after, isGuess } = proposed(before);
  return isGuess || wiringIn(before, path).join() === wiringIn(after, path).join()
    ? []
    : [changeTo("fable's hook entries", path)];
}

function changeTo(subject: string, path: string): Objection {
  return { rule: "guard-settings", what: `change ${subject} (${path})`, instead: "That is for the user to decide." };
}

function isSame(path: string, other: string | undefined): boolean {
  const spelled = (each: string): string =>
    process.platform === "linux" ? realPath(each) : realPath(each).toLowerCase();
  return other !== undefined && spelled(path) === spelled(other);
}

function isOwnFile(path: string, { project }: RuleContext): boolean {
  if (/^guard-\w+\.jsonl$/.test(basename(path))) return isWithin(realPath(path), realPath(stateDirectory()));
  if (basename(dirname(path)) === CONFIG_SUMMARIES) return isSame(dirname(path), configSummariesDirectory());
  const folders = [project.fableDirectory, join(project.root, ".fable"), join(project.cwd, ".fable")];
  return (
    isSame(path, userConfigPath()) || folders.some((folder) => folder && isSame(path, join(folder, PROJECT_CONFIG)))
  );
}

function isClientSettings(path: string, { project }: RuleContext): boolean {
  return settingsPaths([project.root, project.gitRoot]).some((settings) => isSame(path, settings));
}

export default {
  PreToolUse(event, context) {
    const files = event.action.kind === "edit" ? event.action.files : [];
    const objections = files.flatMap((file) => objectionsToEdit(file, context));
    return decide(objections, JSON.stringify(files.map(({ path, proposed }) => [path, proposed("")])), event, context);
  },
} satisfies Handlers;
