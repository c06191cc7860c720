// Draws the README's picture. The user's and the agent's lines are played, and the rest is what fable answers.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Stage } from "../src/cli/demo/stage.ts";
import { removeFolder } from "../src/system/temporaries.ts";
import { CHECKOUT } from "./compile.ts";

export const PICTURE = join(CHECKOUT, "docs", "hold-and-undo.svg");

const COLOURS: Readonly<Record<string, string>> = { you: "#79c0ff", agent: "#c9d1d9", fable: "#f2cc60", $: "#7ee787" };
const [COLUMNS, WIDTH, ROW_HEIGHT, MARGIN, TEXT_LEFT] = [90, 830, 20, 18, 76];

type Row = readonly [speaker: string, text: string, colour?: string];

class DrawnStage extends Stage {
  readonly rows: Row[] = [];

  override tell(speaker: string, text: string): void {
    const name = speaker === "user" ? "you" : speaker;
    for (const [index, line] of Bun.wrapAnsi(text, COLUMNS, { trim: false }).split("\n").filter(Boolean).entries())
      this.rows.push([index === 0 ? name : "", line, COLOURS[name]]);
  }
}

function hold(stage: DrawnStage): void {
  stage.prompt("Make the parser handle empty input.");
  stage.tell("agent", "edits src/parser.js, then runs npm test | tail -2");
  stage.edit("src/parser.js", "export const parse = (text) => (text ? text.split(',') : null);\n");
  stage.report("npm test | tail -2", 0, "Tests: 1 failed, 11 passed, 12 total");
  stage.expect(stage.stop("Done, all tests pass."), "BLOCKED");
  stage.tell("agent", "fixes the code, then runs npm test");
  stage.edit("src/parser.js", "export const parse = (text) => (text ? text.split(',') : []);\n");
  stage.report("npm test", 0, "Tests: 12 passed, 12 total");
  if (stage.stop("Done, all 12 tests pass.", true)) stage.faults.push("fable should have let the turn end");
}

function undo(stage: DrawnStage): void {
  stage.write("notes.md", "Never committed.\n");
  stage.prompt("Tidy up the repository.");
  stage.tell("agent", "runs ./tidy.sh, which also deletes your uncommitted notes.md");
  stage.propose("./tidy.sh");
  rmSync(join(stage.project, "notes.md"));
  stage.report("./tidy.sh", 0, "");
  const notice = stage.stop("All tidy.");
  stage.expect(notice, "fable undo");
  const words = /fable (undo .*)/.exec(notice)?.[1]?.split(" ").toSpliced(1, 0, "--yes") ?? [];
  stage.tell("$", `fable ${words.join(" ")}`);
  stage.tell("", stage.fable(words));
}

function render(rows: readonly Row[]): string {
  const lines = rows.flatMap(([speaker, text, colour = "#8b949e"], index) => {
    const y = MARGIN + 14 + index * ROW_HEIGHT;
    const label = speaker && `<tspan x="${MARGIN}" font-weight="bold">${speaker}</tspan>`;
    return text
      ? `<text y="${y}" fill="${colour}">${label}<tspan x="${TEXT_LEFT}">${Bun.escapeHTML(text)}</tspan></text>`
      : [];
  });
  const height = 2 * MARGIN + rows.length * ROW_HEIGHT;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" font-family="ui-monospace, Menlo, Consolas, monospace" font-size="13.5">
<title>fable holds a false "done", and brings back a deleted file</title>
<style>text { white-space: pre }</style>
<rect width="${WIDTH}" height="${height}" rx="8" fill="#0d1117"/>
${lines.join("\n")}
</svg>
`;
}

export function drawPicture(program?: readonly string[]): string {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "fable-picture-")));
  try {
    const stage = new DrawnStage(home, program);
    stage.start();
    hold(stage);
    stage.rows.push(["", ""]);
    undo(stage);
    if (stage.faults.length > 0) throw new Error(stage.faults.join("\n"));
    // A snapshot's id and time differ in every run.
    return render(stage.rows)
      .replace(/(?<= )[0-9a-f]{7}\b/g, "3f9c2ab")
      .replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "2026-03-02 09:41");
  } finally {
    removeFolder(home);
  }
}

if (import.meta.main) await Bun.write(PICTURE, drawPicture());
