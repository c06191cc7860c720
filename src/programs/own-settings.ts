import { texts } from "../shell/command.ts";
import { HERE, type Program, writing } from "./program.ts";

const UNHOOK = "remove fable's hooks";

/** What a call of fable's would do to fable itself. */
function changeToFable(words: readonly string[]): string | undefined {
  const [command, action = "list"] = words;
  const flags = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  if (["--help", "-h", "--dry-run"].some((flag) => flags.includes(flag))) return undefined;
  if (command === "off") return "switch fable's rules off";
  if (command === "config") return action === "list" || action === "get" ? undefined : "change fable's own config";
  return command === "uninstall" || (command === "install" && flags.includes("--uninstall")) ? UNHOOK : undefined;
}

export const ownSettings: Program = {
  names: "fable fable-harness claude",
  effects({ program, args }) {
    const words = texts(args);
    const dropsPlugin = /^plugins? (disable|uninstall|remove) .*fable/.test(words.join(" "));
    const what = program === "claude" ? dropsPlugin && UNHOOK : changeToFable(words);
    return what ? [{ kind: "harm", area: "settings", what, instead: "That is for the user to decide." }] : [];
  },
  writes({ program, args }) {
    const [subcommand, ...rest] = texts(args);
    const restores = subcommand === "undo" && !rest.some((word) => /^--(list|dry-run|diff|help)$/.test(word));
    return program !== "claude" && restores ? writing([HERE], "checkout") : undefined;
  },
};
