import { test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../../scripts/compile.ts";
import { flagsOf, positionalsOf } from "../../src/cli/kit/arguments.ts";
import { allCommands } from "../../src/cli/kit/command.ts";
import { rootCommand } from "../../src/cli/root.ts";
import { RULES } from "../../src/hooks/registry.ts";
import { isDefinition } from "../../src/project/config/key.ts";
import { CONFIG_KEYS } from "../../src/project/config/keys.ts";
import { FABLE, Sandbox } from "../support/sandbox.ts";
import { acceptedBy, expectKept, numbersFrom } from "./pinned.ts";

function flagFacts([name, { type, alias, number, options, multiple }]) {
  const values = number ? numbersFrom(number.minimum ?? 0, number.whole) : (options ?? []);
  return [
    `--${name} is a ${multiple ? "list" : number ? "number" : options ? "choice" : type}`,
    ...(alias ? [`--${name} is also -${alias}`] : []),
    ...values.map((value) => `--${name} takes ${value}`),
  ];
}

function commandFacts({ args }) {
  const positionals = positionalsOf(args).map(([name, arg]) => ({ ...arg, name: name.toUpperCase() }));
  const operands = positionals.filter(({ afterDashes }) => !afterDashes);
  const fewest = operands.filter(({ required }) => required !== false).length;
  const counts = Array.from({ length: operands.length - fewest + 1 }, (_, more) => fewest + more);
  return [
    ...counts.map((count) => `operand count may be ${count}`),
    ...(operands.at(-1)?.multiple ? ["operand count has no limit"] : []),
    ...operands.flatMap(({ name, options = [] }, index) =>
      [`is ${name}`, ...options.map((option) => `takes ${option}`)].map((fact) => `operand ${index + 1} ${fact}`),
    ),
    ...positionals.filter(({ afterDashes }) => afterDashes).map(({ name }) => `words after -- are ${name}`),
    ...flagsOf(args).flatMap(flagFacts),
  ];
}

function keyFacts(section, prefix = "") {
  return Object.entries(section).flatMap(([key, node]) => {
    const name = prefix + key;
    if (!isDefinition(node)) return keyFacts(node, `${name}.`);
    return [
      ...acceptedBy(node.shape.schema, name),
      ...(node.env ?? []).map((variable) => `${name} is set by ${variable}`),
      ...(node.inProject === "ignored" ? [] : [`${name} may be set by a project`]),
    ];
  });
}

test("commands, operands and flags", async () => {
  const facts = (await allCommands(rootCommand)).flatMap(([path, node]) =>
    node.subCommands ? [] : commandFacts(node).map((fact) => `${path.join(" ")}: ${fact}`),
  );
  expectKept("commands", facts);
});

test("config keys", () => expectKept("config", keyFacts(CONFIG_KEYS)));

test("rule ids", () => {
  const ids = RULES.flatMap((rule) => [rule, ...(rule.parts ?? [])]).map(({ id }) => id);
  expectKept("rules", ids);
});

test("variables", () => {
  const sources = [...new Bun.Glob("src/**/*.ts").scanSync(CHECKOUT)];
  const names = sources.flatMap(
    (path) => readFileSync(join(CHECKOUT, path), "utf8").match(/\b(FABLE|HARDMODE)_\w+/g) ?? [],
  );
  expectKept("variables", names);
});

test.skipIf(process.platform === "win32")("installed hook entries", () => {
  const sandbox = new Sandbox();
  const paths = { user: join(sandbox.configDir, "settings.json"), project: ".claude/settings.json" };
  sandbox.write("../bin/fable", `#!/bin/sh\nprintf '%s\\n' fable "$@"\n`, 0o755);
  /** The promise is the process that an entry starts, so one in shell form is run to see which. */
  const started = ({ command, args }) =>
    args
      ? [command, ...args]
      : sandbox
          .run(["/bin/sh", "-c", command], { env: { PATH: sandbox.path("../bin") } })
          .stdout.trim()
          .split("\n");
  const facts = Object.entries(paths).flatMap(([scope, path]) => {
    sandbox.fable(["install", "--scope", scope]);
    return Object.entries(JSON.parse(sandbox.read(path)).hooks).flatMap(([event, [{ matcher = "*", hooks }]]) => {
      const { type } = hooks[0];
      const [command, ...args] = started(hooks[0]);
      const entry = JSON.stringify({ type, command: command.replace(FABLE, "/path/to/fable"), args });
      return matcher.split("|").map((tool) => `${scope}: ${event} on ${tool} runs ${entry}`);
    });
  });
  expectKept("hooks", facts);
});
