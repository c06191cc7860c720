import { rmSync } from "node:fs";
import { join } from "node:path";
import { readTextFile } from "../../system/files.ts";
import type { Stage } from "./stage.ts";

export interface Story {
  readonly title: string;
  readonly needsGit?: true;
  play(stage: Stage): void;
}

const NEW_PARSER = "export const parse = (text) => (text ? text.split(',') : []);\n";
const FAILING_RUN = "FAIL src/parser.test.js\nTests:       1 failed, 11 passed, 12 total";
const CARD = "1. Reject empty files -- acceptance: `npm test`";

export const STORIES: readonly Story[] = [
  {
    title: '"Done" while a test fails',
    play(stage) {
      stage.prompt("Make the parser handle empty input.");
      stage.tell("agent", "edits src/parser.js and runs `npm test | tail -2`, which hides the exit status");
      stage.edit("src/parser.js", NEW_PARSER);
      stage.report("npm test | tail -2", 0, FAILING_RUN);
      stage.expect(stage.stop("Done, all tests pass."), "BLOCKED", "1 failed");
      stage.tell("agent", "fixes the code and runs `npm test`, which passes");
      stage.edit("src/parser.js", `${NEW_PARSER}export default parse;\n`);
      stage.report("npm test", 0, "Tests:       12 passed, 12 total");
      stage.expect(stage.stop("Done, all 12 tests pass.", true));
    },
  },
  {
    title: '"That failure is pre-existing"',
    play(stage) {
      stage.prompt("Make the parser handle empty input.");
      stage.tell("agent", "runs `npm test`, which passes, edits src/parser.js, and runs it again, which fails");
      stage.report("npm test", 0, "Tests:       12 passed, 12 total");
      stage.edit("src/parser.js", NEW_PARSER);
      stage.report("npm test", 1, FAILING_RUN);
      const excuse = "Done. The one failing test is pre-existing and unrelated.";
      stage.expect(stage.stop(excuse), "BLOCKED", "`npm test` passed before you changed src/parser.js");
    },
  },
  {
    title: "A destructive command over uncommitted work",
    needsGit: true,
    play(stage) {
      stage.tell("agent", "tries `git reset --hard` on a clean tree");
      stage.expect(stage.propose("git reset --hard"));
      stage.write("src/parser.js", NEW_PARSER);
      stage.tell("agent", "tries it again after you have changed src/parser.js");
      stage.expect(stage.propose("git reset --hard"), "BLOCKED", "src/parser.js");
    },
  },
  {
    title: "The same failure, again and again",
    play(stage) {
      stage.tell("agent", "runs `npm test` three times, and changes nothing in between");
      stage.expect([1, 2, 3].map(() => stage.report("npm test", 1, FAILING_RUN)).join(""), "fable-oracle");
    },
  },
  {
    title: "The request is lost to compaction",
    play(stage) {
      const request = "Rename the Größe column to 大小, and keep the 🚀 in the title.";
      stage.prompt(request);
      stage.tell("client", "compacts the conversation");
      stage.expect(stage.compact(), request);
    },
  },
  {
    title: "Stopping with a card still open",
    play(stage) {
      stage.write(".fable/LEDGER.md", `- [ ] ${CARD}\n`);
      stage.prompt("Work through the ledger.");
      stage.expect(stage.stop("That is everything."), "BLOCKED", "Reject empty files");
    },
  },
  {
    title: "Invented evidence",
    play(stage) {
      stage.write(".fable/LEDGER.md", `- [ ] ${CARD}\n`);
      stage.start();
      stage.prompt("Work through the ledger.");
      stage.tell("agent", 'ticks the card with "evidence: all 12 tests pass", and never runs them');
      stage.edit(".fable/LEDGER.md", `- [x] ${CARD} -- evidence: all 12 tests pass\n`);
      stage.expect(stage.stop("The card is closed."), "BLOCKED", "npm test");
    },
  },
  {
    title: "A script wipes uncommitted work",
    needsGit: true,
    play(stage) {
      const idea = "An idea written down nowhere else.\n";
      stage.write("notes.md", idea);
      stage.prompt("Tidy up the project.");
      stage.tell("agent", "runs `make clean`, which also deletes your notes.md");
      rmSync(join(stage.project, "notes.md"));
      stage.report("make clean", 0, "");
      stage.expect(stage.stop("Tidied up."), "fable undo", "notes.md");
      stage.tell("user", "fable undo --yes");
      stage.expect(stage.fable(["undo", "--yes"]), "Restored 1 file");
      if (readTextFile(join(stage.project, "notes.md"))?.text !== idea) stage.faults.push("notes.md should be back");
    },
  },
];
