import type { CheckState } from "../../checks/receipts/states.ts";
import { describeState } from "../../checks/receipts/states.ts";
import { localTime } from "../../system/clock.ts";
import { readAsset } from "../../system/self.ts";
import { counted } from "../../system/wording.ts";
import type { Diffstat, FileStat } from "./diffstat.ts";
import type { Explanation, Question } from "./explanation.ts";
import { type Html, html, inline, prose, trusted } from "./html.ts";

interface CardFact {
  readonly id: string;
  readonly state: "open" | "done" | "deferred";
  readonly text: string;
  readonly evidence: string | undefined;
  readonly reason: string | undefined;
}

/** What fable adds to the agent's words. */
interface Facts {
  readonly projectName: string;
  readonly branch: string | undefined;
  readonly diffstat: Diffstat | undefined;
  readonly cards: readonly CardFact[];
  readonly checks: readonly CheckState[];
}

const MOST_ROWS = 200;

function table<T>(items: readonly T[], row: (item: T) => Html): Html {
  const more = items.length - MOST_ROWS;
  return html`<table class="facts">${items.slice(0, MOST_ROWS).map(row)}</table>
${more > 0 && html`<p class="muted">And ${more} more.</p>`}`;
}

function filesSection(diffstat: Diffstat | undefined): Html {
  if (!diffstat) return html`<h3>Files</h3><p class="muted">git could not tell what changed here.</p>`;
  const { base, commits, files } = diffstat;
  const total = (side: "added" | "removed"): number => files.reduce((sum, { lines }) => sum + (lines?.[side] ?? 0), 0);
  const largest = files.reduce((most, { lines }) => Math.max(most, lines ? lines.added + lines.removed : 0), 1);
  const bar = (tone: string, count = 0): Html | false =>
    count > 0 && html`<i class="${tone}" style="width:${Math.ceil((90 * count) / largest)}px"></i>`;
  const row = ({ path, lines }: FileStat): Html => html`<tr><td class="path">${path}</td>
<td class="count">${lines ? html`<span class="good">+${lines.added}</span> <span class="bad">−${lines.removed}</span>` : "binary"}</td>
<td class="bar" aria-hidden="true">${bar("good", lines?.added)}${bar("bad", lines?.removed)}</td></tr>`;
  const history = html`<details><summary>${counted(commits.length, "commit")}</summary>
${table(commits, (commit) => html`<tr><td>${commit}</td></tr>`)}</details>`;
  return html`<h3>Files</h3>
<p class="muted">${counted(files.length, "file")}, +${total("added")} −${total("removed")}, since ${base ? html`<code>${base}</code>` : "the start"}</p>
${table(files, row)}${commits.length > 0 && history}`;
}

function factRow(tone: string, state: string, title: Html, detail: Html): Html {
  return html`<tr><td class="state"><span class="badge ${tone}">${state}</span></td>
<td>${title}<div class="muted">${detail}</div></td></tr>`;
}

function checkRow(check: CheckState): Html {
  const { state, command, receipt } = check;
  const tone = state === "fresh" ? "good" : state === "failed" ? "bad" : "warn";
  const detail = [state === "stale" && describeState(check), receipt?.line, receipt && localTime(receipt.at)]
    .filter(Boolean)
    .join(" · ");
  return factRow(tone, state === "fresh" ? "passed" : state, html`<code>${command}</code>`, html`${detail}`);
}

function cardRow({ id, state, text, evidence, reason }: CardFact): Html {
  const detail = { open: "", done: evidence ?? "No evidence is given.", deferred: reason ?? "No reason is given." }[
    state
  ];
  return factRow(state === "done" && evidence ? "good" : "warn", state, inline(`${id}. ${text}`), inline(detail));
}

function questionBox({ question, setting, options, why }: Question, index: number): Html {
  const several = options.filter(({ right }) => right).length > 1;
  const choices = options.map(
    ({ text, right }) =>
      html`<label><input type="${several ? "checkbox" : "radio"}" name="q${index}" data-right="${String(right)}"><span>${inline(text)}</span></label>`,
  );
  return html`<fieldset><legend>${index + 1}. ${inline(question)}</legend>${prose(setting)}
${several && html`<p class="muted">Choose all that apply.</p>`}${choices}
<div class="feedback" hidden><strong class="verdict"></strong>${prose(why)}</div></fieldset>`;
}

function quizSection(quiz: readonly Question[]): Html {
  return html`<form id="quiz"><h2>Quiz</h2>${quiz.map(questionBox)}
<p class="actions"><button type="submit">Check my answers</button> <button type="reset">Try again</button>
<output id="score" aria-live="polite"></output></p></form>`;
}

/** One file that loads nothing. Its policy lets only our own script run, whatever the text holds. */
export function renderDebrief({ title, markdown, quiz }: Explanation, facts: Facts): string {
  const script = readAsset("templates/debrief/quiz.js").replaceAll("\r\n", "\n");
  const scriptHash = new Bun.CryptoHasher("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'`;
  const { projectName, branch, diffstat, cards, checks } = facts;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style>${trusted(readAsset("templates/debrief/page.css"))}</style>
</head>
<body>
<main>
<header><p class="muted">${["Debrief", projectName, branch, localTime(Date.now())].filter(Boolean).join(" · ")}</p>
<h1>${inline(title)}</h1></header>
<article>${prose(markdown)}</article>
<section id="record"><h2>The record</h2>
<p class="muted">Added by fable from git, the receipts of checks and the ledger.</p>
${filesSection(diffstat)}
<h3>Checks</h3>${checks.length > 0 ? table(checks, checkRow) : html`<p class="warn">No check has been run.</p>`}
${cards.length > 0 && html`<h3>Cards</h3>${table(cards, cardRow)}`}
</section>
${quiz.length > 0 && html`${quizSection(quiz)}<script>${trusted(script)}</script>`}
</main>
</body>
</html>
`.source;
}
