import type { Config } from "../project/config/config.ts";
import type { Ledger } from "./ledger/ledger.ts";

type Tier = NonNullable<Ledger["tier"]>;
export type Routing = NonNullable<Ledger["routing"]>;

/** Undefined when neither config nor the ledger names one. */
export function chosenTier(ledger: Ledger, { rounds }: Config): Tier | undefined {
  return rounds.tier === "auto" ? ledger.tier : rounds.tier;
}

export function tierOf(ledger: Ledger, config: Config, model: string | undefined): Tier {
  return chosenTier(ledger, config) ?? (model?.toLowerCase().includes("fable") ? "throughput" : "conservative");
}

export function routingOf(ledger: Ledger, { rounds }: Config): Routing {
  return rounds.routing === "auto" ? (ledger.routing ?? "balanced") : rounds.routing;
}
