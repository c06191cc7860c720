import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { plainCalls } from "../../src/shell/plain.ts";
import { readCommands } from "../../src/shell/read.ts";

const essence = (call) =>
  call && {
    words: [call.program, ...call.args.map(({ text }) => text)],
    decidesStatus: call.decidesStatus,
    afterFailure: call.afterFailure === true,
    pipedFrom: essence(call.pipedFrom),
  };

test("a plain line is read just as the parser reads it", async () => {
  const piece = fc.constantFrom(
    ...[" && ls", " || cat", "; wc", "|head", " -n", " src/*.ts", " HEAD~1", " 'a; b'", ' "a\\|b"', ' ""', " 2>&1"],
    ...[" ", "'", '"', "\\", "~", "2", "=", ";", "&", "|", "#", "$x", ">", "\n", " 2>/dev/null", " > /dev/null"],
  );
  const samples = await fc.sample(fc.array(piece, { maxLength: 6 }), { seed: 3, numRuns: 30_000 });
  const texts = new Set(samples.map((pieces) => `ls ${pieces.join("")}`));
  const known = (calls) => calls?.every(({ program }) => ["ls", "cat", "wc", "head"].includes(program));
  const plain = [...texts].filter((text) => known(plainCalls(text)));
  expect(plain.length).toBeGreaterThan(1500);
  for (const text of plain) {
    const { commands } = await readCommands(text, "bash", { cwd: "/project", home: "/home/dev", env: {} });
    expect([text, plainCalls(text).map(essence)]).toEqual([text, commands.map(essence)]);
  }
});

test.each([
  "",
  "ls ~",
  "ls $X",
  "ls > a",
  "ls &",
  "ls\nls",
  "ls # a",
  "ls {a,b}",
  'ls "$(a)"',
  "ls 'a",
  "ls &&",
  "; ls",
])("%j is left to the parser", (text) => expect(plainCalls(text)).toBeUndefined());
