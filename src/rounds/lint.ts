import { dirname, join } from "node:path";
import { fablePath, readFableFile } from "../project/fable-files.ts";
import type { Project } from "../project/project.ts";
import { errorMessage } from "../system/errors.ts";
import { readTextFile, statOf } from "../system/files.ts";
import { listed } from "../system/wording.ts";
import { LEDGER_FILE, usesPdca } from "./activation.ts";
import { cannotFail } from "./ledger/acceptance-command.ts";
import { type Card, isUnexplained, type LineFinding } from "./ledger/ledger.ts";
import { parseLedger } from "./ledger/parse.ts";
import { isPlaceholder, readMarkdown } from "./markdown.ts";
import { BASELINE_FILE, CURRENT_FILE, parseBaseline } from "./pdca/baseline.ts";
import { parseCurrent } from "./pdca/current.ts";
import { GOAL_TREE_FILE, goalTreeFindings } from "./pdca/goal-tree.ts";

interface LintedFile {
  readonly path: string;
  readonly findings: readonly LineFinding[];
}

const SOURCE_TAG =
  /[[［【](?:measured|inferred|not[- ]shown|design[- ]gap|实测|读数|推断|未展示|设计补全)[^\]］】]{0,200}[\]］】]/i;
const EMPTY_ACCEPTANCE = /(?:acceptance|验收)[:：]\s*(?:`?<[^<>]*>`?\s*)?$/i;
const NAMES_A_CHECK = /`.+`|\b(?:accept|test)|验收|测试/i;

function lintSpec(source: string): LineFinding[] {
  const prose = readMarkdown(source).lines.filter(({ text, fenced }) => !fenced && !isPlaceholder(text));
  const first = prose.find(({ text }) => !text.startsWith("#"));
  if (!first || prose.some(({ text }) => SOURCE_TAG.test(text))) return [];
  return [{ line: first.number, message: "no fact has a source tag; mark each [measured], [inferred] or [not-shown]" }];
}

function cardFault(card: Card): string | undefined {
  if (isUnexplained(card)) return card.state === "done" ? "is ticked without evidence" : "is deferred without a reason";
  if (card.state === "open" && cannotFail(card.acceptance ?? "")) return "has an acceptance command that cannot fail";
  const body = [card.line, ...card.continuation].map(({ text }) => text).join(" ");
  const named = card.state !== "open" || NAMES_A_CHECK.test(body.replace(EMPTY_ACCEPTANCE, ""));
  return named ? undefined : "names no acceptance; add -- acceptance: `COMMAND`";
}

function lintLedger(source: string): LineFinding[] {
  const { cards, unreadable, badDirectives } = parseLedger(source);
  const faults = cards.flatMap((card) => {
    const fault = cardFault(card);
    return fault ? [{ line: card.line.number, message: `card ${card.id} ${fault}` }] : [];
  });
  const clashes = [...Map.groupBy(cards, ({ id }) => id.toLowerCase()).values()].flatMap((sharing) => {
    const lines = listed(sharing.map(({ line }) => String(line.number)));
    return sharing
      .slice(1, 2)
      .map(({ id, line }) => ({ line: line.number, message: `the cards on lines ${lines} share the id ${id}` }));
  });
  return [...unreadable, ...badDirectives, ...faults, ...clashes];
}

function lintBaseline(source: string, required: boolean): readonly LineFinding[] {
  const { metrics, problems } = parseBaseline(source);
  return required && metrics.length + problems.length === 0
    ? [{ line: 1, message: "there are no metrics yet" }]
    : problems;
}

function linted(path: string, required: boolean, lint: () => readonly LineFinding[]): LintedFile[] {
  if (!statOf(path))
    return required ? [{ path, findings: [{ line: 1, message: "the file is missing, and PDCA needs it" }] }] : [];
  try {
    return [{ path, findings: lint().toSorted((a, b) => a.line - b.line) }];
  } catch (error) {
    return [{ path, findings: [{ line: 1, message: errorMessage(error) }] }];
  }
}

/** Every file of the round that exists or should, with what is wrong in it. */
export function lintProject(project: Project): LintedFile[] {
  const pdca = usesPdca(project);
  const own = (name: string, required: boolean, lint: (source: string) => readonly LineFinding[]): LintedFile[] =>
    linted(fablePath(project, name), required, () => lint(readFableFile(project, name)?.text ?? ""));
  const owner = dirname(fablePath(project, "."));
  const spec = join(owner, "docs", "SPEC.md");
  return [
    ...linted(spec, false, () => lintSpec(readTextFile(spec)?.text ?? "")),
    ...own(LEDGER_FILE, false, lintLedger),
    ...(pdca ? own(GOAL_TREE_FILE, true, () => goalTreeFindings(project)) : []),
    ...own(BASELINE_FILE, pdca, (source) => lintBaseline(source, pdca)),
    ...own(CURRENT_FILE, false, (source) => parseCurrent(source).problems),
  ];
}
