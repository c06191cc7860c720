import { type Recalled, recall } from "../../memory/journals/recall.ts";
import { oneLine } from "../../system/wording.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { readMemory } from "../kit/inputs.ts";
import { paint, print, printJson, talk } from "../kit/output.ts";

const DEFAULT_LIMIT = 8;

function describe({ file, line, title, text }: Recalled): string {
  return [`${oneLine(title)}  ${paint.dim(`${oneLine(file)}:${line}`)}`, ...(text ? text.split("\n") : [])].join(
    "\n  ",
  );
}

export default defineCommand({
  meta: {
    description: "Search the journals and .fable/raw/, best match first",
    details:
      "Entries with more of the words, with rarer ones, or with them in the title rank higher. Case, accents and English word endings do not matter. Finding nothing is no failure: it exits 0.",
    examples: ["fable recall connection pool", "fable recall timeout --limit 3 --json"],
  },
  args: {
    words: { type: "positional", description: "What to look for", multiple: true },
    limit: {
      type: "string",
      valueHint: "N",
      number: { whole: true, minimum: 1 },
      description: `Show at most N (${DEFAULT_LIMIT} if not given)`,
    },
    json: JSON_FLAG,
  },
  run({ args }) {
    const query = args.words.join(" ");
    const found = readMemory((folder) => recall(folder, query));
    const results = found.slice(0, args.limit ?? DEFAULT_LIMIT);
    if (args.json) printJson({ total: found.length, results });
    else if (found.length === 0) talk.info(`Nothing in the journals or reports matches "${oneLine(query)}".`);
    else print(results.map(describe).join("\n\n"));
    if (!args.json && found.length > results.length)
      talk.info(`\n${found.length - results.length} more with --limit ${found.length}.`);
    return 0;
  },
});
