import { shellQuote } from "../../system/shell.ts";
import type { Completions, Offer } from "./table.ts";

// Each script walks the typed words to the longest known command path, then offers what the table has for it.

const words = (offers: readonly Offer[]): string => offers.map(({ word }) => word).join(" ");
const knownPaths = (places: readonly Completions[]): string => places.map(({ path }) => `"${path}"`).join("|");

function bash(places: readonly Completions[]): string {
  const arms = places.flatMap(({ path, words: plain, flags, values }) => [
    ...values.map(({ flag, choices }) => `    "${path}:${flag}:"*) offers="${choices.join(" ")}" ;;`),
    `    "${path}:"*:-) offers="${words(flags)}" ;;`,
    `    "${path}:"*) offers="${words(plain)}" ;;`,
  ]);
  return `_fable() {
  local place=fable word offers="" current="\${COMP_WORDS[COMP_CWORD]}"
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$place $word" in ${knownPaths(places)}) place="$place $word" ;; *) break ;; esac
  done
  case "$place:\${COMP_WORDS[COMP_CWORD - 1]}:\${current:0:1}" in
${arms.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$offers" -- "$current"))
}
complete -o default -F _fable fable`;
}

function zsh(places: readonly Completions[]): string {
  const described = (offers: readonly Offer[]): string =>
    offers.map(({ word, description }) => shellQuote(`${word}:${description}`)).join(" ");
  const arms = places.flatMap(({ path, words: plain, flags, values }) => [
    ...values.map(({ flag, choices }) => `    "${path}:${flag}:"*) offers=(${choices.join(" ")}) ;;`),
    `    "${path}:"*:-) offers=(${described(flags)}) ;;`,
    `    "${path}:"*) offers=(${described(plain)}) ;;`,
  ]);
  return `#compdef fable
_fable() {
  local place=fable word
  local -a offers
  for word in "\${(@)words[2,CURRENT-1]}"; do
    case "$place $word" in ${knownPaths(places)}) place="$place $word" ;; *) break ;; esac
  done
  case "$place:\${words[CURRENT-1]}:\${words[CURRENT][1]}" in
${arms.join("\n")}
  esac
  if (( $#offers )); then _describe fable offers; else _files; fi
}
if [[ $funcstack[1] == _fable ]]; then _fable "$@"; else compdef _fable fable; fi`;
}

function fish(places: readonly Completions[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = places.flatMap(({ path, words: plain, flags, values }) => {
    const complete = `complete -c fable -n '__fable_at "${path}"'`;
    const value = (flag: string): string => {
      const choices = values.find((taken) => taken.flag === flag)?.choices;
      return choices === undefined ? "" : choices.length > 0 ? ` -x -a '${choices.join(" ")}'` : " -r";
    };
    return [
      ...plain.map(({ word, description }) => `${complete} -f -a ${word} -d ${quoted(description)}`),
      ...flags.map(
        ({ word, description }) => `${complete} -l ${word.slice(2)}${value(word)} -d ${quoted(description)}`,
      ),
    ];
  });
  return `function __fable_at
  set -l place fable
  for word in (commandline -opc)[2..]
    contains -- "$place $word" ${places.map(({ path }) => `"${path}"`).join(" ")}; or break
    set place "$place $word"
  end
  test "$place" = "$argv[1]"
end
${lines.join("\n")}`;
}

function powershell(places: readonly Completions[]): string {
  const rows = places.flatMap(({ path, words: plain, flags, values }) => [
    `    '${path}' = '${words([...plain, ...flags])}'`,
    ...values.map(({ flag, choices }) => `    '${path}:${flag}' = '${choices.join(" ")}'`),
  ]);
  return `Register-ArgumentCompleter -Native -CommandName fable -ScriptBlock {
  param($current, $command, $cursor)
  $offers = @{
${rows.join("\n")}
  }
  $typed = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "$_" })
  $place = 'fable'
  foreach ($word in $typed | Select-Object -Skip 1) {
    if (-not $offers.ContainsKey("$place $word")) { break }
    $place = "$place $word"
  }
  if ($offers.ContainsKey($place + ':' + $typed[-1])) { $place = $place + ':' + $typed[-1] }
  $offers[$place] -split ' ' | Where-Object { $_ -and $_.StartsWith($current) } |
    ForEach-Object { [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $_) }
}`;
}

export const COMPLETION_SCRIPTS: Readonly<Record<string, (places: readonly Completions[]) => string>> = {
  bash,
  zsh,
  fish,
  powershell,
};
