import { type Command, texts, UNKNOWN } from "../shell/command.ts";
import { runsItsInput } from "../shell/inline/code.ts";
import { readOptions } from "../shell/options.ts";
import { isNamed, POSIX_SHELLS, READ_INTERPRETERS } from "../shell/program-names.ts";
import type { Effect } from "./effect.ts";

const DOWNLOADER =
  /^(curl|wget|fetch|https?|xh|aria2c|invoke-webrequest|invoke-restmethod|\.download(string|data)\w*)$/;

/** A shell or an interpreter that runs text straight from the network. */
export function downloadEffects(command: Command): Effect[] {
  const download = sourcesOfCode(command).map(downloadBehind).find(Boolean);
  if (!download) return [];
  const address = texts(download.args).find((arg) => /^\w+:\/\//.test(arg)) ?? "the network";
  return [
    {
      kind: "harm",
      area: "download",
      what: `run code from ${address} that nobody has read`,
      instead: "Download it to a file, read it, and then run the file.",
    },
  ];
}

function sourcesOfCode(command: Command): (Command | undefined)[] {
  const { program, args, pipedFrom } = command;
  if (program === "invoke-expression") return [pipedFrom ?? args.find((arg) => arg.outputOf)?.outputOf];
  const isInterpreter = isNamed(program, READ_INTERPRETERS);
  if (!isInterpreter && !isNamed(program, `${POSIX_SHELLS} eval source . pwsh powershell sudo su`)) return [];
  const options = readOptions(args, { valued: "-o -u", stopAtOperand: true });
  if (!isInterpreter && options.has("-n", "--version", "--help")) return [];
  const [first] = options.operands;
  // `bash -c "$(curl …)"` and `bash <(curl …)`.
  if (first?.text.trim() === UNKNOWN || first?.text === `/dev/fd/${UNKNOWN}`) return [first.outputOf];
  if (isInterpreter) return runsItsInput(command) ? [pipedFrom] : [];
  return !first || options.has("-s") || /^(-|\/dev\/stdin)$/.test(first.text) ? [pipedFrom] : [];
}

function downloadBehind(source: Command | undefined): Command | undefined {
  let stage = source;
  while (stage && !DOWNLOADER.test(stage.program))
    stage = stage.pipedFrom ?? stage.args.find((arg) => arg.outputOf)?.outputOf;
  return stage;
}
