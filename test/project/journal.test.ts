import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import * as fc from "fast-check";
import { defineStream, Journal } from "../../src/project/state/journal.ts";
import { object, text } from "../../src/system/shape.ts";
import { Sandbox } from "../support/sandbox.ts";

const notes = defineStream("notes", object({ note: text }));
const read = (journal) => journal.since(notes, 0).map(({ note }) => note);

test("gives back what was appended, whatever its size or script", () => {
  const sandbox = new Sandbox({ git: false });
  const note = fc.tuple(fc.string({ unit: "binary" }), fc.nat(3000)).map(([piece, times]) => piece.repeat(times));
  fc.assert(
    fc.property(fc.array(note), (written) => {
      const folder = sandbox.path(crypto.randomUUID());
      const journal = new Journal(() => folder);
      for (const note of written) journal.append(notes, { note });
      expect(read(journal)).toEqual(written);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test("a torn, foreign or later-version line costs no other record", () => {
  const sandbox = new Sandbox({ git: false });
  const journal = new Journal(() => sandbox.project);
  journal.append(notes, { note: "before" });
  appendFileSync(
    sandbox.path("notes.jsonl"),
    '\0\0\n{"v":2,"at":1,"note":"later"}\n{"v":1,"at":1,"note":7}\n{"v":1,"at":1,"note":"to',
  );
  journal.append(notes, { note: "after" });
  expect(read(journal)).toEqual(["before", "after"]);
});

test("without a folder it reports failure and reads as empty", () => {
  const sandbox = new Sandbox({ git: false });
  const journal = new Journal(() => sandbox.path("src/app.ts/state"));
  expect([journal.append(notes, { note: "lost" }), read(journal)]).toEqual([false, []]);
});
