import { type Command, literal, type Word } from "../command.ts";
import { hasWildcard } from "../wildcard.ts";
import type { Value } from "./values.ts";

/** An argument after evaluation: `-Name`, `-Name:value`, or a value alone. */
export interface Given {
  readonly name?: string;
  readonly value?: Value;
}

/** Values by the parameter's full name in lower case. A switch that is on has an empty value. */
export type Bound = ReadonlyMap<string, Value>;

export interface Signature {
  readonly positional: readonly string[];
  readonly named: readonly string[];
  readonly switches: readonly string[];
}

const FILTERS = "literalpath filter include exclude";
const CONTENT = `path value | ${FILTERS} encoding stream | force nonewline passthru asbytestream`;
const TRANSFER = `path destination | ${FILTERS} | force recurse passthru container`;
const LOCATION = "path | literalpath stackname | passthru";
const DEFINITION = "name value | scope option | force";

/** Each is "positional | other named | switches", for the cmdlets whose arguments matter to what is lost. */
const SIGNATURES: Readonly<Record<string, string>> = {
  "remove-item": `path | ${FILTERS} stream credential | recurse force`,
  "get-childitem": `path filter | ${FILTERS} depth attributes | recurse force file directory hidden name readonly system followsymlink`,
  "get-item": `path | ${FILTERS} | force`,
  "clear-content": `path | ${FILTERS} stream | force`,
  "set-content": CONTENT,
  "add-content": CONTENT,
  "out-file": "path encoding | literalpath inputobject width | append force noclobber nonewline",
  "tee-object": "path | literalpath inputobject variable encoding | append",
  "new-item": "path | name itemtype value | force",
  "copy-item": TRANSFER,
  "move-item": TRANSFER,
  "compress-archive": "path destinationpath | literalpath compressionlevel | force update passthru",
  "rename-item": "path newname | literalpath | force passthru",
  "set-location": LOCATION,
  "push-location": LOCATION,
  "resolve-path": "path | literalpath | relative",
  "convert-path": "path | literalpath |",
  "join-path": "path childpath | additionalchildpath | resolve",
  "split-path": "path | literalpath | parent leaf resolve qualifier noqualifier extension leafbase isabsolute",
  "set-variable": DEFINITION,
  "new-variable": DEFINITION,
  "set-alias": DEFINITION,
  "new-alias": DEFINITION,
  "invoke-expression": "command | |",
  "start-process":
    "path argumentlist | workingdirectory verb windowstyle credential redirectstandardoutput redirectstandarderror redirectstandardinput | wait nonewwindow passthru",
};
const COMMON_NAMED = [
  "erroraction",
  "warningaction",
  "informationaction",
  "progressaction",
  "errorvariable",
  "outvariable",
];
const COMMON_SWITCHES = ["whatif", "confirm", "verbose", "debug"];
const SHORT_NAMES: ReadonlyMap<string, string> = new Map([
  ["ea", "erroraction"],
  ["wa", "warningaction"],
  ["ev", "errorvariable"],
  ["ov", "outvariable"],
  ["wi", "whatif"],
  ["lp", "literalpath"],
  ["pspath", "literalpath"],
  ["filepath", "path"],
  ["type", "itemtype"],
  ["args", "argumentlist"],
  ["ad", "directory"],
  ["af", "file"],
  ["s", "recurse"],
  // Where `rm` is the Unix program, as in pwsh on Linux and macOS, these work.
  ["rf", "recurse"],
  ["fr", "recurse"],
  ["rfv", "recurse"],
]);

export function signatureOf(cmdlet: string): Signature | undefined {
  if (!Object.hasOwn(SIGNATURES, cmdlet)) return undefined;
  const parts = SIGNATURES[cmdlet]?.split("|").map((part) => part.split(" ").filter(Boolean));
  const [positional = [], named = [], switches = []] = parts ?? [];
  return { positional, named: [...named, ...COMMON_NAMED], switches: [...switches, ...COMMON_SWITCHES] };
}

/** Where PowerShell would refuse an ambiguous abbreviation or a surplus value, this takes the likely meaning. */
export function bind(given: readonly Given[], { positional, named, switches }: Signature): Map<string, Value> {
  const known = [...switches, ...positional, ...named];
  const bound = new Map<string, Value>();
  const loose: Value[] = [];
  for (let at = 0; at < given.length; at++) {
    const { name, value } = given[at] ?? {};
    if (name === undefined) {
      loose.push(value ?? []);
      continue;
    }
    const full = fullName(name.toLowerCase(), known);
    if (switches.includes(full) || !known.includes(full)) {
      if (!/^(?:false|0)$/.test(value?.[0]?.text ?? "")) bound.set(full, []);
    } else bound.set(full, value ?? given[++at]?.value ?? []);
  }
  const open = positional.filter((name) => !bound.has(name) && !(name === "path" && bound.has("literalpath")));
  open.slice(0, loose.length).forEach((name, index) => {
    bound.set(name, index === open.length - 1 ? loose.slice(index).flat() : (loose[index] ?? []));
  });
  return bound;
}

function fullName(written: string, known: readonly string[]): string {
  if (known.includes(written)) return written;
  const short = SHORT_NAMES.get(written);
  return short && known.includes(short) ? short : (known.find((name) => name.startsWith(written)) ?? written);
}

/** The one spelling that a bound cmdlet's arguments have in a `Command`: `-recurse -path:dist -path:out`. */
export function spell(bound: Bound): Word[] {
  return [...bound].flatMap(([name, value]) => {
    if (value.length === 0) return [literal(`-${name}`)];
    return value.map(({ text, unresolved, assumedEmpty, outputOf }) => {
      // Quotes do not disarm a cmdlet's wildcards; only -LiteralPath does.
      const glob = (name === "path" && hasWildcard(text)) || undefined;
      return { text: `-${name}:${text}`, glob, unresolved, assumedEmpty, outputOf };
    });
  });
}

export function hasParameter(command: Command, name: string): boolean {
  return command.args.some(({ text }) => text === `-${name}` || text.startsWith(`-${name}:`));
}

export function parameterValues(command: Command, ...names: string[]): Word[] {
  return command.args.flatMap((word) => {
    const name = names.find((candidate) => word.text.startsWith(`-${candidate}:`));
    return name ? [{ ...word, text: word.text.slice(name.length + 2) }] : [];
  });
}
