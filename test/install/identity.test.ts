import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { settingsIn } from "../../src/clients/settings-file.ts";
import { hookRegistrations } from "../../src/hooks/registrations.ts";
import { isOurEntry } from "../../src/install/program.ts";
import { siteFor } from "../../src/install/site.ts";
import { describeBefore, hasCurrentHooks, unwire, wire } from "../../src/install/wiring.ts";
import { firstJsonFault } from "../../src/system/json-faults.ts";
import { Sandbox } from "../support/sandbox.ts";
import { OTHER_HOOK, SETTINGS, succeed, treeOf } from "./tree.ts";

const group = fc.record(
  { matcher: fc.string(), hooks: fc.array(fc.constant(OTHER_HOOK), { maxLength: 2 }) },
  { requiredKeys: ["hooks"] },
);
const events = fc.constantFrom("Notification", ...hookRegistrations().map(({ event }) => event));
const settings = fc.record(
  {
    env: fc.dictionary(fc.string({ unit: "grapheme" }), fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 }),
    hooks: fc.dictionary(events, fc.array(group, { maxLength: 2 }), { maxKeys: 3 }),
    outputStyle: fc.constantFrom("Explanatory", "Fable", "erklärend"),
    model: fc.constant("opus"),
    permissions: fc.record({ allow: fc.subarray(["Read", "Bash(fable status *)"]) }, { requiredKeys: [] }),
  },
  { requiredKeys: [] },
);

const tidy = fc
  .tuple(settings, fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\n", "\n\n"))
  .map(([value, indent, lineEnd, ending]) =>
    (JSON.stringify(value, undefined, indent) + ending).replaceAll("\n", lineEnd),
  );

const filler = fc.constantFrom(
  "",
  "",
  " ",
  "\t",
  "\n",
  "\r\n",
  "\n   ",
  "\n\n",
  "\r",
  ' /* }, "x" */ ',
  " // ], note \n",
  "// a\r\n",
);

/** Anything that may stand between two tokens does, and lists and objects may end in a comma. */
const wild = fc
  .tuple(
    settings,
    fc.array(filler, { minLength: 1, maxLength: 40, size: "max" }),
    fc.array(fc.boolean(), { minLength: 1 }),
  )
  .map(([value, fillers, commas]) => {
    let turn = 0;
    const next = (choices) => choices[turn++ % choices.length];
    const padded = (text) => next(fillers) + text + next(fillers);
    const members = (items) => (items.length > 0 ? items.join(",") + (next(commas) ? padded(",") : "") : padded(""));
    const write = (node) => {
      if (node === null || typeof node !== "object") return padded(JSON.stringify(node));
      if (Array.isArray(node)) return padded(`[${members(node.map(write))}]`);
      return padded(`{${members(Object.entries(node).map(([key, inner]) => `${write(key)}:${write(inner)}`))}}`);
    };
    return write(value);
  });

const valueless = fc.array(filler, { maxLength: 3 }).map((parts) => parts.join(""));
const settingsText = fc.oneof({ arbitrary: tidy, weight: 4 }, { arbitrary: wild, weight: 5 }, valueless);
const site = siteFor("/project", "user");
const program = ["/opt/zoë's bin/fable"];

test("wiring adds exactly our entries, and unwiring gives back every byte", () => {
  const property = fc.property(fc.option(settingsText, { nil: undefined, freq: 30 }), fc.boolean(), (text, style) => {
    const wired = wire(text, site, { program, style });
    expect(firstJsonFault(wired)).toBeUndefined();
    expect(hasCurrentHooks(settingsIn(wired), site, program)).toBe(true);
    expect(parse(wired).env).toEqual(parse(text ?? "")?.env);
    expect(unwire(wired, site, describeBefore(text, site, style), isOurEntry)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("strict JSON stays strict, and keeps one kind of line end", () => {
  const property = fc.property(tidy, (text) => {
    const wired = wire(text, site, { program, style: true });
    expect(JSON.parse(wired).outputStyle).toBe("fable");
    expect(wired).not.toMatch(text.includes("\r\n") ? /(?<!\r)\n/ : /\r/);
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test.each([2, 4, "\t"])("a file indented with %j comes out as a formatter would write it", (indent) => {
  const text = JSON.stringify(
    { hooks: { Stop: [{ hooks: [OTHER_HOOK] }], SessionStart: [] }, env: {} },
    undefined,
    indent,
  );
  const wired = wire(text, site, { program, style: true });
  expect(wired).toBe(JSON.stringify(JSON.parse(wired), undefined, indent).replace(/\[\s+"hook"\s+\]/g, '["hook"]'));
});

test("of two `hooks` keys the last is edited, which is the one that the client reads", () => {
  const text = '{"hooks":{"Stop":[]},"hooks":{}}';
  const wired = wire(text, site, { program, style: false });
  expect(hasCurrentHooks(JSON.parse(wired), site, program)).toBe(true);
  expect(unwire(wired, site, describeBefore(text, site, false), isOurEntry)).toBe(text);
});

test("on the binary, install then uninstall is the identity", () => {
  const sandbox = new Sandbox();
  const encodings = fc.constantFrom(["", "utf8"], ["\uFEFF", "utf8"], ["\uFEFF", "utf16le"]);
  const scopes = fc.constantFrom(...Object.keys(SETTINGS));
  const property = fc.property(settingsText, encodings, scopes, fc.boolean(), (text, [bom, encoding], scope, style) => {
    const bytes = Buffer.from(bom + text, encoding);
    sandbox.write(SETTINGS[scope], bytes);
    const before = treeOf(sandbox.home);
    succeed(sandbox, `install --scope ${scope}${style ? " --style" : ""}`);
    expect(readFileSync(sandbox.path(SETTINGS[scope]))).not.toEqual(bytes);
    succeed(sandbox, `uninstall --scope ${scope}`);
    expect(treeOf(sandbox.home)).toEqual(before);
  });
  fc.assert(property, { seed: 3, numRuns: 25 });
});
