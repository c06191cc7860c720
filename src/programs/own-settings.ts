import { texts } from "../shell/command.ts";
import { HERE, type Program, writing } from "./program.ts";

export const ownSettings: Program = {
  names: "fable claude",
  effects({ program, args }) {
    const words = texts(args);
    const removes =
      program === "fable"
        ? words[0] === "uninstall" || (words[0] === "install" && words.includes("--uninstall"))
        : /^plugins? (disable|uninstall|remove) .*fable/.test(words.join(" "));
    if (!removes || words.includes("--dry-run")) return [];
    return [
      { kind: "harm", area: "settings", what: "remove fable's hooks", instead: "That is for the user to decide." },
    ];
  },
  writes({ program, args }) {
    const [subcommand, ...rest] = texts(args);
    const restores = subcommand === "undo" && !rest.some((word) => /^--(list|dry-run|diff|help)$/.test(word));
    return program === "fable" && restores ? writing([HERE], "checkout") : undefined;
  },
};
