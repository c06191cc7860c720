import { dirname, join } from "node:path";
import { SECOND } from "../../system/clock.ts";
import { isWithin, realPath } from "../../system/paths.ts";
import { eitherShellLine, hintAt } from "../hook-line.ts";
import { fieldsOf } from "../payload.ts";
import { plainSkills } from "../plain-prompts.ts";
import { settingsIn, syntaxFaults, textOrNothing, userSettings } from "../settings-file.ts";
import { broken, type ClientSetup, type Finding, ok, type Scope, type ScopeFiles } from "../setup.ts";
import { gemini } from "./client.ts";
import { EVENT_NAMES } from "./events.ts";

const HOW_TO_TRUST = "Gemini CLI runs hooks only in a trusted folder: start `gemini` there and trust it.";
/** By this the client lists a hook, and its settings can disable it. */
const HOOK_NAME = "fable";

function filesIn(scope: Scope, folder: string, instructionsFolder: string): ScopeFiles {
  return {
    scope,
    folder,
    settingsPath: join(folder, "settings.json"),
    instructionsPath: join(instructionsFolder, "GEMINI.md"),
  };
}

function scopes(root: string): ScopeFiles[] {
  const user = gemini.files.userFolder();
  return [...(user ? [filesIn("user", user, user)] : []), filesIn("project", join(root, ".gemini"), root)];
}

/** Of the rules that cover a folder, the one with the longest path decides. */
function isTrusted(root: string): boolean {
  const forced = process.env.GEMINI_CLI_TRUST_WORKSPACE;
  if (forced === "true" || forced === "false") return forced === "true";
  if (fieldsOf(fieldsOf(userSettings(gemini, "settings.json").security).folderTrust).enabled === false) return true;
  const [rule] = Object.entries(userSettings(gemini, "trustedFolders.json"))
    .filter(([path, level]) => isWithin(realPath(root), realPath(level === "TRUST_PARENT" ? dirname(path) : path)))
    .sort(([a], [b]) => b.length - a.length);
  return rule !== undefined && rule[1] !== "DO_NOT_TRUST";
}

function obstacles(root: string): Finding[] {
  return scopes(root).flatMap(({ settingsPath }) => {
    const { enabled, disabled } = fieldsOf(settingsIn(textOrNothing(settingsPath)).hooksConfig);
    const isOff = enabled === false || (Array.isArray(disabled) && disabled.includes(HOOK_NAME));
    return isOff ? [broken(`${settingsPath} switches fable's hooks off, in hooksConfig.`, "Remove that setting.")] : [];
  });
}

export const setup: ClientSetup = {
  program: { name: "gemini", testedVersion: "0.72.0", update: "npm install -g @google/gemini-cli" },
  scopes,
  reachesSubfolders: false,
  hooks: (program, wanted) =>
    wanted.flatMap(({ event, matcher, timeoutSeconds }) => {
      const command = eitherShellLine({ program, client: gemini.id, hint: hintAt(event) });
      const hook = { type: "command", name: HOOK_NAME, command, timeout: timeoutSeconds * SECOND };
      const name = EVENT_NAMES[event];
      return name ? [[name, { matcher, hooks: [hook] }] as const] : [];
    }),
  prompts: plainSkills,
  faults: syntaxFaults,
  obstacles,
  trust: {
    scopes: ["user", "project"],
    howTo: HOW_TO_TRUST,
    check: (root) =>
      isTrusted(root) ? ok(`Gemini CLI trusts ${root}`) : broken(`Gemini CLI does not trust ${root}.`, HOW_TO_TRUST),
  },
};
