import type { AndOr, Command, CompoundList, PipelineNode, Statement } from "unbash";

type Node = PipelineNode | AndOr | CompoundList;

/** Whether the commands after this are skipped, as in `cd build || exit`. */
export function leaves(node: Node): boolean {
  return /^(exit|return|continue|break|die|fail|fatal|abort)$/.test(lastCommand(node)?.name?.value ?? "");
}

/** The script goes on after `continue` and `break`, with the variables as they are. */
export function leavesRound(node: Node): boolean {
  return /^(continue|break)$/.test(lastCommand(node)?.name?.value ?? "");
}

/** Whether this ends the shell with a failure, as `{ echo failed; exit 1; }` does. */
export function endsInFailure(node: Node): boolean {
  const last = lastCommand(node);
  if (last?.name?.value !== "exit") return false;
  const code = last.args[0]?.text ?? "$?";
  return /^[1-9]/.test(code) || (last === node && isLastStatus(code));
}

/** Whether a statement's status becomes the shell's: by `exit $?`, or by `code=$?` and a closing `exit $code`. */
export function statusIsKept(statements: readonly Statement[], index: number): boolean {
  const next = statements[index + 1]?.command;
  if (next?.type !== "Command") return false;
  if (next.name?.value === "exit") return isLastStatus(next.args[0]?.text ?? "$?");
  const [saved] = next.prefix;
  const closing = statements.at(-1)?.command;
  if (saved?.type !== "Assignment" || saved.value.type !== "Word" || !isLastStatus(saved.value.text)) return false;
  if (closing?.type !== "Command" || closing.name?.value !== "exit") return false;
  return closing.args[0]?.text.replace(/["${}]/g, "") === saved.name;
}

function isLastStatus(text: string): boolean {
  return text === "$?" || text === '"$?"';
}

function lastCommand(node: Node | undefined): Command | undefined {
  if (node?.type === "BraceGroup") return lastCommand(node.body);
  if (node?.type === "CompoundList") return lastCommand(node.commands.at(-1)?.command);
  return node?.type === "Command" ? node : undefined;
}
