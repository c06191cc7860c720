// Hooks must know which programs matter without loading the tables that say why. `bun run docs` writes these lists.
import { checkProgramNames } from "../src/checks/recognise.ts";
import { COMMON_PROGRAMS, TABLES } from "../src/programs/index.ts";
import { readerPrograms } from "../src/programs/quick.ts";
import { LAUNCHERS } from "../src/shell/launches.ts";
import { INTERPRETERS, SHELL_WORDS, stemOf } from "../src/shell/program-names.ts";
import { WRAPPERS } from "../src/shell/wrappers.ts";

const HEADER = "// Written by `bun run docs` from the tables of programs, wrappers and runners.\n";

function distinct(lists: readonly string[], spell = (name: string): string => name): string {
  const names = lists.flatMap((list) => list.split(" ")).map(spell);
  return [...new Set(names)].filter(Boolean).sort().join(" ");
}

function namesOf(entries: readonly { names: string }[]): string[] {
  return entries.map(({ names }) => names);
}

/** The generated source files, by path. */
export async function programNameFiles(): Promise<Record<string, string>> {
  const tables = await Promise.all(
    Object.entries(TABLES).map(async ([table, load]) => ({ table, names: distinct(namesOf((await load()).programs)) })),
  );
  const guarded = [
    ...COMMON_PROGRAMS.filter(({ effects }) => effects),
    ...tables.filter(({ table }) => table !== "windows"),
  ];
  const watched = [SHELL_WORDS, "robocopy", ...Object.keys(LAUNCHERS), ...namesOf([...WRAPPERS, ...guarded])];
  const writers = COMMON_PROGRAMS.filter((entry) => entry.writes && !readerPrograms.includes(entry));
  return {
    "src/programs/names.generated.ts": `${HEADER}
export const NAMES_IN_TABLE = {
${tables.map(({ table, names }) => `  ${table}: "${names}",\n`).join("")}};
`,
    "src/hooks/quick/names.generated.ts": `${HEADER}
/** Stems of the programs that the guard or its reader knows. */
export const WATCHED = "${distinct(watched, stemOf)}";

/** Stems of the programs that may be a check, or that name the files they write. */
export const KNOWN_TO_RECEIPTS = "${distinct([...checkProgramNames(), INTERPRETERS, ...namesOf(writers)], stemOf)}";
`,
  };
}
