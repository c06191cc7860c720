// Only Codex knows how it hashes an entry, so it is asked, through its app server.
import { SECOND } from "../../system/clock.ts";
import { realPath } from "../../system/paths.ts";
import { asShape, flag, type Infer, listOf, object, optional, parseJson, text } from "../../system/shape.ts";
import { counted } from "../../system/wording.ts";
import { broken, type Finding, ok, type ScopeFiles, warning } from "../setup.ts";

export const HOW_TO_TRUST =
  "Start `codex` in the project, trust the folder, and choose to trust the hooks that it lists.";

const hookShape = object({ sourcePath: text, command: optional(text), enabled: flag, trustStatus: text });
const answerShape = object({ result: object({ data: listOf(object({ hooks: listOf(hookShape) })) }) });

async function listHooks(root: string): Promise<Infer<typeof hookShape>[] | undefined> {
  const program = Bun.which("codex");
  if (!program) return undefined;
  const server = Bun.spawn([program, "app-server"], {
    cwd: root,
    stdin: "pipe",
    stderr: "ignore",
    timeout: 15 * SECOND,
  });
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "fable", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [root] } },
  ];
  server.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  let printed = "";
  try {
    // It ends as soon as its input does, answered or not.
    for await (const chunk of server.stdout.pipeThrough(new TextDecoderStream())) {
      printed += chunk;
      const answer = printed
        .split("\n")
        .slice(0, -1)
        .find((line) => line.includes('"id":2'));
      if (answer) return asShape(answerShape, parseJson(answer))?.result.data.flatMap(({ hooks }) => hooks);
    }
    return undefined;
  } finally {
    await server.stdin.end();
    await server.exited;
  }
}

export async function checkTrust(root: string, { scope, settingsPath }: ScopeFiles): Promise<Finding> {
  const hooks = await listHooks(root);
  if (!hooks)
    return warning(`Codex did not tell whether it trusts the hooks at ${scope} scope.`, "Look at /hooks in Codex.");
  const ours = hooks.filter(
    ({ sourcePath, command }) => realPath(sourcePath) === realPath(settingsPath) && command?.includes("--client codex"),
  );
  if (ours.length === 0) return broken(`Codex loads none of the hooks in ${settingsPath}.`, HOW_TO_TRUST);
  const skipped = ours.filter(({ enabled, trustStatus }) => !enabled || trustStatus !== "trusted");
  if (skipped.length === 0) return ok(`Codex trusts the hooks at ${scope} scope`);
  return broken(
    `Codex skips ${counted(skipped.length, "hook")} in ${settingsPath}, as untrusted or disabled.`,
    HOW_TO_TRUST,
  );
}
