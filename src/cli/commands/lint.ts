import { lintProject } from "../../rounds/lint.ts";
import { UsageError } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { portableRelative, realPath } from "../../system/paths.ts";
import { counted, oneLine, printable } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { openProject } from "../kit/inputs.ts";
import { print, printJson, talk } from "../kit/output.ts";

export default defineCommand({
  meta: {
    description: "Check the spec, the ledger and the PDCA files",
    details:
      "Looks for source tags in docs/SPEC.md, acceptance on open cards, evidence on closed ones, and faults in the PDCA files. Prints `file:line: finding`, and exits 1 if there is one. It runs no command.",
    examples: ["fable lint", "fable lint ../shop --json"],
  },
  args: {
    dir: { type: "positional", description: "The project (default: the current folder)", required: false },
    json: JSON_FLAG,
  },
  async run({ args }) {
    const folder = args.dir ?? ".";
    if (!isFolder(folder)) throw new UsageError(`${oneLine(folder)} is not a folder.`);
    const files = lintProject((await openProject(folder)).project);
    const here = realPath(".");
    const findings = files.flatMap(({ path, findings }) =>
      findings.map((finding) => ({ file: portableRelative(here, path), ...finding })),
    );
    if (args.json) printJson({ findings });
    else if (findings.length > 0)
      print(printable(findings.map(({ file, line, message }) => `${file}:${line}: ${message}`).join("\n")));
    else
      talk.info(
        files.length > 0
          ? `No findings in ${counted(files.length, "file")}.`
          : "There is no spec, ledger or PDCA file to lint.",
      );
    return findings.length > 0 ? 1 : 0;
  },
});
