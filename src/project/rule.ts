import type { ActionKind } from "../clients/action.ts";
import type { EventName, HookEvent } from "../clients/event.ts";
import type { Config } from "./config/config.ts";
import type { Project } from "./project.ts";
import type { Journal } from "./state/journal.ts";
import { isSwitchedOff } from "./state/switches.ts";
import type { Verdict } from "./verdict.ts";

/** `warn` turns a rule's blocks into messages; `off` does not run it. */
export type Level = "block" | "warn" | "off";

/** Where a hook call takes place. */
export interface Place {
  readonly project: Project;
  /** This session's journal. */
  readonly journal: Journal;
}

export interface RuleContext extends Place {
  readonly config: Config;
}

export type Finding = Verdict | readonly Verdict[] | undefined;

/** A rule module's default export. Rules return verdicts; only the runner prints, exits or catches. */
export type Handlers = {
  readonly [N in EventName]?: (event: HookEvent<N>, context: RuleContext) => Finding | Promise<Finding>;
};

export interface RuleName {
  /** Stable: it names the rule in messages, in `fable log` and in config. */
  readonly id: string;
  /** One sentence for the table in docs/config.md. */
  readonly summary: string;
}

/** A rule's line in its feature's index. Installed events and matchers derive from these. */
export interface Rule extends RuleName {
  /** Per event, the kinds of tool call that it wants, or true for every call. */
  readonly on: { readonly [N in EventName]?: true | readonly ActionKind[] };
  /** Without config. `block` if absent. */
  readonly level?: Level;
  /** It interrupts nobody, and undo and the gates need its records, so `fable off` stops it only by name. */
  readonly onlyRecords?: true;
  /** Finer ids that its verdicts may carry, each with a level of its own in config. */
  readonly parts?: readonly RuleName[];
  /** A cheap test that spares the hook from loading a rule with nothing to do. */
  readonly when?: (event: HookEvent, context: RuleContext) => boolean;
  readonly load: () => Promise<{ readonly default: Handlers }>;
}

/** Whose level counts for a part: its own if it has one, else its rule's. */
function decidingId(levels: Config["rules"], rule: string, part = rule): string {
  return levels[part] === undefined ? rule : part;
}

/** The id under which a project, without consent, loosens a rule or part that the user has set to `block`. */
export function withheldLevel(rule: string, part: string | undefined, config: Config): string | undefined {
  const users = (config.layers.user.rules ?? {}) as Config["rules"];
  if (config.isTrusted || users[decidingId(users, rule, part)] !== "block") return undefined;
  const id = decidingId(config.rules, rule, part);
  return config.rules[id] === "block" ? undefined : id;
}

/** The level of a rule, or of one of its parts, as config and `fable off` leave it. */
export function levelOf(
  rule: Pick<Rule, "id" | "level" | "onlyRecords">,
  part: string | undefined,
  config: Config,
): Level {
  if (isSwitchedOff(config.off, rule, part)) return "off";
  if (withheldLevel(rule.id, part, config)) return "block";
  return config.rules[decidingId(config.rules, rule.id, part)] ?? rule.level ?? "block";
}
