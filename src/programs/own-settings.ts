import { texts } from "../shell/command.ts";
import type { Program } from "./effect.ts";

export const ownSettings: Program = {
  names: ["fable", "claude"],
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
};
