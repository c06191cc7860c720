import { expect, test } from "bun:test";
import { CASE_FILES, readTurns, replay } from "../../scripts/score-claims.ts";

for (const turn of CASE_FILES.flatMap(readTurns)) {
  test(`${turn.id} ${turn.kind}: ${turn.expect}`, () => expect(replay(turn)).toBe(turn.expect));
}
