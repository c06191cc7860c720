import { basename, join } from "node:path";
import type { Detected } from "../../checks/detect.ts";
import { PROJECT_FILES } from "../../clients/index.ts";
import { textOrNothing } from "../../clients/settings-file.ts";
import { configSchema } from "../../project/config/key.ts";
import { CONFIG_KEYS } from "../../project/config/keys.ts";
import { PROJECT_CONFIG } from "../../project/config/paths.ts";
import { asProjectPrompt, biomeExemptions, inLayout, layoutOf, mayLintScripts } from "../../project/layout.ts";
import { UsageError } from "../../system/errors.ts";
import { folderEntries, isFolder } from "../../system/files.ts";
import { formatJson } from "../../system/json-splice.ts";
import { readAsset } from "../../system/self.ts";
import { oneLine } from "../../system/wording.ts";
import { emptyJournal, JOURNALS, KINDS } from "../journals/entries.ts";

/** Paths from the project's root, with forward slashes, to their content. */
export type Scaffold = Record<string, string>;

/** Without `.json`, so that no formatter takes it up. */
const SCHEMA_FILE = "config.schema";
const ALWAYS_IGNORED = [".env", ".env.*", "!.env.example", ".DS_Store", PROJECT_FILES.personalSettings, ".fable/runs/"];
const GUIDES = /^(readme|contributing|changelog|agents)(\.(md|rst|txt))?$/i;
const OWN_KNOWLEDGE = /^(architecture|design|decisions|notes|worklog)\.md$/i;
const DOC_FOLDERS = /^(docs?|documentation|adrs?|rfcs|wiki|notes)$/i;
const MOST_POINTERS = 40;

function fromTemplate(name: string, values: Readonly<Record<string, string>>): string {
  return readAsset(`templates/init/${name}`).replace(/\{\{(\w+)\}\}/g, (_, key: string) => values[key] ?? "");
}

/** What the project has written about itself beyond a README. A round's own two files do not make it mature. */
function ownDocuments(root: string): string[] {
  return folderEntries(root)
    .sort()
    .flatMap((name) => {
      if (!DOC_FOLDERS.test(name)) return OWN_KNOWLEDGE.test(name) ? name : [];
      return folderEntries(join(root, name))
        .filter((entry) => !/^(\.|(SPEC|PROGRESS)\.md$)/.test(entry))
        .sort()
        .flatMap((entry) => {
          if (isFolder(join(root, name, entry))) return `${name}/${entry}/`;
          return /\.(mdx?|rst|adoc|txt)$/i.test(entry) ? `${name}/${entry}` : [];
        });
    });
}

function indexOf(root: string, documents: readonly string[]): string {
  const guides = folderEntries(root).filter((name) => GUIDES.test(name) || name === PROJECT_FILES.instructions);
  const folders = [...new Set(documents.map((path) => path.replace(/\/.*/s, "/")))];
  const pointers = [...guides.sort(), ...(documents.length > MOST_POINTERS ? folders : documents)];
  return fromTemplate("INDEX.md", {
    project: pointers.map((path) => `- \`${oneLine(path)}\``).join("\n") || "Nothing yet.",
    journals: KINDS.map((kind) => `- \`.fable/${JOURNALS[kind].file}\`: ${JOURNALS[kind].about}.`).join("\n"),
  });
}

/** The client takes an agent's name in lower case, with hyphens. */
function agentName(domain: string): string {
  const name = domain
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, "-");
  if (/^[\p{L}\p{N}][\p{L}\p{N}-]{0,49}$/u.test(name) && !/^(fable-.*|con|prn|aux|nul|com\d|lpt\d)$/.test(name))
    return name;
  throw new UsageError(
    `"${oneLine(domain)}" cannot name an agent. Use letters, digits and hyphens, such as data-engineering.`,
  );
}

function gateSection(paths: Detected["paths"]): string {
  const lines = Object.entries(paths).map(([name, globs]) => `      ${JSON.stringify(name)}: ${formatJson(globs)}`);
  if (lines.length === 0) return "";
  const comment =
    "// Each of these checks must pass when a file of its package has changed. Delete those that you do not want.";
  return `,\n  "gate": {\n    ${comment}\n    "paths": {\n${lines.join(",\n")}\n    }\n  }`;
}

/** A file that an install made holds only the doctrine. */
function hasInstructions(root: string): boolean {
  const texts = PROJECT_FILES.otherInstructions.map((name) => textOrNothing(join(root, name)));
  return texts.some((text) => text.replace(/<!-- fable:begin .*<!-- fable:end -->/s, "").trim());
}

/** A mature project keeps its knowledge where it is: it gets an index that points there, and no empty journals. */
export function scaffoldFor(root: string, domains: readonly string[], { checks, paths, ignored }: Detected): Scaffold {
  const documents = ownDocuments(root);
  const commands = Object.entries(checks).map(([name, command]) => `- ${name}: \`${command}\``);
  const instructions = fromTemplate("instructions.md", {
    name: oneLine(basename(root)),
    checks: commands.join("\n") || "<!-- None found yet. Declare them in .fable/config.jsonc. -->",
  });
  const forNewProject = {
    ...(!hasInstructions(root) && { [PROJECT_FILES.instructions]: instructions }),
    ...Object.fromEntries(KINDS.map((kind) => [`.fable/${JOURNALS[kind].file}`, emptyJournal(kind)])),
    ".fable/raw/INDEX.md": fromTemplate("raw-index.md", {}),
  };
  const agents = domains
    .map(agentName)
    .map((name) => [`${PROJECT_FILES.agents}/${name}.md`, asProjectPrompt(fromTemplate("agent.md", { name }), root)]);
  return {
    ".gitignore": `${[...ignored, ...ALWAYS_IGNORED].join("\n")}\n`,
    ".fable/INDEX.md": indexOf(root, documents),
    ...(documents.length === 0 && forNewProject),
    ...(mayLintScripts(root) && { ".fable/.prettierrc": fromTemplate("prettierrc.txt", {}) }),
    [`.fable/${PROJECT_CONFIG}`]: inLayout(
      fromTemplate("config.jsonc.txt", {
        schema: SCHEMA_FILE,
        gate: gateSection(paths),
        checks: JSON.stringify(checks, undefined, 2).replaceAll("\n", "\n  "),
      }),
      layoutOf(root),
    ),
    [`.fable/${SCHEMA_FILE}`]: `${JSON.stringify(configSchema(CONFIG_KEYS), undefined, 2)}\n`,
    ...Object.fromEntries(agents),
    ...Object.fromEntries(biomeExemptions(root, agents.length > 0 ? [".fable", PROJECT_FILES.agents] : [".fable"])),
  };
}
