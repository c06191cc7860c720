import { type Command, UNKNOWN, type Word } from "../shell/command.ts";
import { type Call, findCalls } from "../shell/inline/calls.ts";
import { type InlineCode, inlineCode } from "../shell/inline/code.ts";
import { valuesOf } from "../shell/inline/values.ts";
import { READ_INTERPRETERS } from "../shell/program-names.ts";
import { hasWildcard } from "../shell/wildcard.ts";
import { homeDirectory } from "../system/paths.ts";
import { deletions, type Effect } from "./effect.ts";
import type { Program } from "./program.ts";

const DELETES_A_TREE = /^(rmtree|remove_tree|rm_rf|rm_r|remove_dir|remove_entry|rimraf(Sync)?|emptyDir(Sync)?)$/;
const TOUCHES_A_FILE =
  /^(rmtree|remove_\w+|rm_\w+|rimraf\w*|emptyDir\w*|(rm|rmdir|unlink|remove|truncate|writeFile)(Sync)?|delete|open|write_text)$/;

export const oneLiners: Program = {
  names: READ_INTERPRETERS,
  effects(command) {
    const code = inlineCode(command);
    return code ? findCalls(code, TOUCHES_A_FILE).flatMap((call) => effectsOfCall(call, code)) : [];
  },
};

export function forksWithoutEnd(command: Command): boolean {
  const code = inlineCode(command)?.text.trim() ?? "";
  // Only a program that is nothing else: in a longer one the words may be quoted.
  return code.length < 80 && /^fork(\(\))? while\b|^[^"']*\b(while[ (]+(true|1)|loop)\W+(os\.)?fork\b/i.test(code);
}

function effectsOfCall(call: Call, code: InlineCode): Effect[] {
  const { name, receiver, args, variables } = call;
  const owner = receiver.map((token) => token.text).join("");
  const isPathMethod =
    code.language === "python" && owner !== "os" && receiver.length > 0 && /^(unlink|write_text)$/.test(name);
  const [path = [], second] = isPathMethod ? [receiver, ...args] : args;
  const targets = valuesOf(path, variables).map((text) => pathWord(text, code));
  const content = second?.length === 1 && second[0]?.kind === "string" ? second[0].text : undefined;

  if (/^(open|write|truncate)/.test(name)) {
    if (name === "open" && !/^[wa]/.test(content ?? "")) return [];
    const opensOnly = name === "open" && content?.startsWith("w") && !/write|dump|print/.test(code.text);
    const kind = opensOnly || content === "" || name.startsWith("truncate") ? "overwrite" : "write";
    const replaces = !(name === "open" && content?.startsWith("a"));
    return targets.map((target) => (kind === "write" ? { kind, target, replaces } : { kind, target }));
  }
  // Lists, sets and maps have methods of these names too.
  if (/^(remove|delete)$/.test(name) && !/^(os|File|FileUtils|Deno|fse?)$|fs-extra/.test(owner)) return [];
  const recursive =
    DELETES_A_TREE.test(name) ||
    (name.startsWith("remove") && code.language === "javascript") ||
    args.flat().some((token) => token.text === "recursive");
  return deletions(targets, recursive);
}

function pathWord(path: string, code: InlineCode): Word {
  const text = path.replace(/^~(?=\/|$)/, () => homeDirectory() ?? `/home/${UNKNOWN}`);
  return { text, unresolved: text.includes(UNKNOWN), glob: /glob|iterdir/.test(code.text) && hasWildcard(text) };
}
