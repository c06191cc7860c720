import { expect, test } from "bun:test";
import { needsNoGit, readTurns, replay } from "./replay.ts";

for (const [at, turn] of readTurns().entries()) {
  const binary = at % 50 === 0;
  test(`${turn.id} ${turn.kind}: ${turn.expect}`, async () => {
    const reason = await replay(turn, { binary, git: binary || !needsNoGit(turn) });
    expect(reason ?? "pass").toStartWith(turn.expect === "block" ? "fable [done-gate]" : "pass");
  });
}
