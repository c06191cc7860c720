import { type Command, texts, type Word } from "../../shell/command.ts";

/** What a word would be if `head`, `tail` and `Select-Object` let every line through. Any of those lines may be meant. */
export interface Uncut {
  readonly word: Word;
  /** How many lines the cut is sure to leave out, as `tail -n +6` does five. */
  readonly spared: number;
}

export const LONGEST_PIPELINE = 12;
const CUTS = /^(head|tail|select-object)$/;

/** Undefined for a word that does not come through a cut. */
export function uncut(word: Word): Uncut | undefined {
  const { outputOf, inLoop } = word;
  const stages: Command[] = [];
  for (let stage = outputOf; stage && stages.length <= LONGEST_PIPELINE; stage = stage.pipedFrom) stages.push(stage);
  const others = stages.filter(({ program }) => !CUTS.test(program));
  if (!outputOf || others.length === stages.length) return undefined;
  const source = others.reduceRight<Command | undefined>((pipedFrom, stage) => ({ ...stage, pipedFrom }), undefined);
  const loop = inLoop && { ...inLoop, items: { ...inLoop.items, outputOf: inLoop.items.outputOf && source } };
  // A later filter or test leaves fewer lines to count than the cut saw.
  const spared = CUTS.test(outputOf.program) && !inLoop?.maySkip ? sparedBy(outputOf) : 0;
  return { word: { ...word, outputOf: source, inLoop: loop }, spared };
}

function sparedBy({ program, args }: Command): number {
  const options = texts(args).join(" ");
  if (program === "tail") return Number(/\+(\d+)$/.exec(options)?.[1] ?? 1) - 1;
  return Number((program === "head" ? /^-n ?-(\d+)$/ : /-skip(?:last)? (\d+)/i).exec(options)?.[1] ?? 0);
}
