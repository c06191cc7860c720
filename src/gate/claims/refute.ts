import { oneLine } from "../../system/wording.ts";
import type { Ending } from "../gaps.ts";
import { shrunkSuite, unsupportedCount } from "./counts.ts";
import { languageNotRun, notFullSuite, testedElsewhere } from "./coverage.ts";
import { notAnOldFailure } from "./old-failure.ts";
import type { Claim } from "./read-claims.ts";
import { type SessionRecord, sessionRecord } from "./record.ts";
import { didNotSucceed, neverEdited, neverRan, stillThere } from "./steps.ts";

const MOST_CLAIMS = 12;

function factAgainst(claim: Claim, record: SessionRecord, ending: Ending): string | undefined {
  switch (claim.type) {
    case "old failure":
      return notAnOldFailure(claim, record, ending);
    case "ran":
      return neverRan(claim, record, ending);
    case "succeeded":
      return didNotSucceed(claim, record, ending);
    case "edited":
      return neverEdited(claim, record, ending);
    case "deleted":
      return stillThere(claim, record, ending);
    case "count":
      return unsupportedCount(claim, record, ending);
    case "full suite":
      return notFullSuite(record, ending);
    case "tests pass":
      return testedElsewhere(claim, record, ending) ?? shrunkSuite(record, ending);
    case "tests in":
      return languageNotRun(claim, record);
  }
}

/** The first claim that the record refutes, set beside the fact. */
export function firstRefuted(claims: readonly Claim[], ending: Ending): string | undefined {
  const record = sessionRecord(ending);
  for (const claim of claims.slice(0, MOST_CLAIMS)) {
    const fact = factAgainst(claim, record, ending);
    if (fact) return `The message says: "${oneLine(claim.words, 160)}"\n${fact}`;
  }
  return undefined;
}
