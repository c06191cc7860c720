import { DAY, MINUTE } from "../../system/clock.ts";
import { literal, unknownWord } from "../command.ts";
import { evaluate, runBlock, runText } from "./evaluate.ts";
import { parseScript } from "./parse-statements.ts";
import { Scanner } from "./scanner.ts";
import type { Scope } from "./scope.ts";
import type { Member } from "./syntax.ts";
import { collect, concatenate, derivedFrom, type Item, leafOf, parentOf, type Value } from "./values.ts";

const SAME_VALUE = /^(?:fullname|path|pspath|providerpath|content|tostring|trim|trimend|trimstart)$/;
const TIME_UNITS: ReadonlyMap<string, number> = new Map([
  ["addminutes", MINUTE],
  ["addhours", 60 * MINUTE],
  ["adddays", DAY],
  ["addmonths", 30 * DAY],
]);
const SPECIAL_FOLDERS: ReadonlyMap<string, string> = new Map([
  ["userprofile", ""],
  ["desktop", "/Desktop"],
  ["mydocuments", "/Documents"],
  ["applicationdata", "/AppData/Roaming"],
  ["localapplicationdata", "/AppData/Local"],
]);

/** A .NET call whose result is not known is recorded as a command: `[io.file]::delete`, or `.delete` on an object. */
export function evaluateMember({ target, name, args }: Member, scope: Scope): Value {
  const owner = evaluate(target, scope);
  const values = args?.map((argument) => evaluate(argument, scope));
  if (target.kind === "type") return staticMember(`[${target.name}]::${name}`, values, scope);
  if (!values || SAME_VALUE.test(name)) return collect(owner, scope.effort, (item) => property(item, name));

  const block = (name === "invoke" ? owner[0] : values[0]?.[0])?.block;
  if (block && name === "foreach") {
    return collect(owner, scope.effort, (item) =>
      scope.with(new Map([["_", [item]]]), () => runBlock(block, [], scope)),
    );
  }
  if (block && name === "invoke")
    return runBlock(
      block,
      values.map((value) => ({ value })),
      scope,
    );
  if (name === "invokescript") return runText(scope.toWord(values.flat()).text, scope);
  if (/^add(?:years|months|days|hours|minutes|(?:milli)?seconds|ticks)$/.test(name)) {
    const amount = Number(scope.toWord(values.flat()).text || Number.NaN);
    return [shiftedDate(owner, amount * (TIME_UNITS.get(name) ?? Number.NaN))];
  }
  if (name === "substring" && values.length === 1)
    return owner.map((item) => restOfLines(item, scope.toWord(values.flat())));
  if (name === "where") return [unknownWord()];
  if (!/^(?:delete|download\w+)$/.test(name)) return derivedFrom([...owner, ...values.flat()]);
  return collect(owner, scope.effort, (item) => recordCall(`.${name}`, [[item], ...values], scope));
}

/** On a program's output, `$_.Substring(3)` does what `cut -c4-` does. */
function restOfLines({ outputOf }: Item, start: Item): Item {
  const args = [literal(`-c${Number(start.text) + 1}-`)];
  return unknownWord(outputOf && { ...outputOf, program: "cut", args, pipedFrom: outputOf });
}

/** Only a shift from now is known: `(Get-Date).AddDays(-7)`. */
function shiftedDate([date]: Value, shift: number): Item {
  const isNow = date?.outputOf?.program === "get-date" && date.outputOf.args.length === 0;
  const text: string | null = isNow ? new Date(Date.now() + shift).toJSON() : null;
  return text ? literal(text) : unknownWord();
}

function property(item: Item, name: string): Value {
  if (item.table) return item.table.get(name) ?? [unknownWord()];
  if (SAME_VALUE.test(name)) return [item];
  if (name === "name") return [leafOf(item)];
  if (/^(?:parent|directory|directoryname)$/.test(name)) return [parentOf(item)];
  return [unknownWord()];
}

function staticMember(member: string, values: readonly Value[] | undefined, scope: Scope): Value {
  const first = scope.toWord(values?.[0] ?? []);
  switch (member) {
    case "[io.path]::combine":
    case "[io.path]::join":
      return [concatenate(values?.flat() ?? [], "/", scope.effort)];
    case "[io.path]::getfullpath":
    case "[io.directoryinfo]::new":
    case "[io.fileinfo]::new":
      return [first];
    case "[io.path]::gettemppath":
      return [concatenate([...scope.get("env:TEMP"), literal("/")], "", scope.effort)];
    case "[io.directory]::getcurrentdirectory":
    case "[environment]::currentdirectory":
      return scope.get("pwd");
    case "[environment]::getenvironmentvariable":
      return first.unresolved ? [unknownWord()] : scope.get(`env:${first.text}`);
    case "[environment]::getfolderpath": {
      const folder = SPECIAL_FOLDERS.get(first.text.toLowerCase());
      return folder === undefined ? [unknownWord()] : [scope.expandTilde(literal(`~${folder}`))];
    }
    case "[string]::empty":
      return [literal("")];
    case "[scriptblock]::create":
      return [
        first.unresolved ? first : { ...unknownWord(), block: parseScript(new Scanner(first.text, scope.effort)) },
      ];
  }
  if (member.startsWith("[environment+specialfolder]")) return [literal(member.slice(member.lastIndexOf(":") + 1))];
  return values ? recordCall(member, values, scope) : [unknownWord()];
}

function recordCall(program: string, values: readonly Value[], scope: Scope): Value {
  const args = values.map((value) => scope.toWord(value));
  return [unknownWord(scope.record({ program, invoked: program, args }))];
}
