import type { Client } from "../clients/client.ts";
import type { HookEvent } from "../clients/event.ts";
import { CLIENTS, DEFAULT_CLIENT } from "../clients/index.ts";
import { findProject } from "../project/project.ts";
import type { Place } from "../project/rule.ts";
import { sessionJournal } from "../project/state/journal.ts";
import { hookCalls } from "../project/state/streams.ts";
import { quickDigest } from "../system/digest.ts";
import { readStandardInputText } from "../system/stdin.ts";
import { recordFault } from "./faults.ts";
import { configSummary } from "./quick/config-summary.ts";
import { isLikelyCheck, settleQuickly } from "./quick/settle.ts";

function recordCall(event: HookEvent, payload: string, { journal, project }: Place): void {
  journal.append(hookCalls, {
    event: event.name,
    client: event.client.id,
    digest: quickDigest(payload),
    via: quickDigest(`${process.argv0}\0${event.plugin ?? ""}`),
    pid: process.pid,
    began: performance.timeOrigin,
    root: project.root,
    missing: event.missing.length > 0 ? event.missing.slice() : undefined,
  });
}

async function answer(client: Client, payload: string): Promise<void> {
  const event = client.read(payload);
  if (!event) return;
  const place = { project: findProject(event.cwd), journal: sessionJournal(event.sessionId) };
  const quotesUs = event.name === "UserPromptSubmit" && event.prompt.includes("fable [");
  if (quotesUs && (await import("./doubled.ts")).isOwnHold(event.prompt, place.journal)) return;
  recordCall(event, payload, place);
  const summary = configSummary(place.project);
  try {
    if (summary && settleQuickly(event, place, summary)) return;
  } catch (error) {
    await recordFault("quick-path", error);
  }
  const hasHeadStart = summary && isLikelyCheck(event);
  using _status = hasHeadStart ? (await import("../snapshots/early-status.ts")).startStatus(place.project) : undefined;
  const reply = await (await import("./runner.ts")).replyTo(event, place);
  if (reply) await Bun.write(Bun.stdout, `${reply}\n`);
  if (!summary) await (await import("./quick/sum-up-config.ts")).sumUpConfig(place.project);
}

/** `fable hook`: one payload in, at most one reply out, and always exit 0. */
export async function runHook(named?: Client): Promise<void> {
  try {
    const payload = readStandardInputText();
    await answer(named ?? CLIENTS.find((client) => client.isSender?.(payload)) ?? DEFAULT_CLIENT, payload);
  } catch (error) {
    await recordFault("runner", error);
  }
}
