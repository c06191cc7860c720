import { clientFolders } from "../clients/files.ts";
import { shellWrites } from "../programs/writes.ts";
import type { Project } from "../project/project.ts";
import type { Handlers } from "../project/rule.ts";
import { block } from "../project/verdict.ts";
import { git } from "../system/git.ts";
import { isWithin, portableRelative, realPath, temporaryDirectory } from "../system/paths.ts";
import { oneLine } from "../system/wording.ts";

/** The project itself may lie in a temporary folder. */
function isTemporary(path: string, { gitRoot, root }: Project): boolean {
  if (isWithin(path, gitRoot ?? root)) return false;
  return [temporaryDirectory(), "/tmp", "/var/tmp"].some((folder) => isWithin(path, realPath(folder)));
}

/** Running the checks rewrites build output and logs, which git ignores. An ignored `.env` or settings folder is neither. */
function isBuildOutput(path: string, { gitRoot }: Project): boolean {
  if (!gitRoot || !isWithin(path, gitRoot)) return false;
  const names = portableRelative(gitRoot, path).split("/");
  if (names.some((name) => /^\.(env|fable)\b/.test(name) || clientFolders().includes(name))) return false;
  return [path, `${path}/`].some(
    (spelling) => git(["check-ignore", "-q", "--", spelling], { cwd: gitRoot }).status === "ok",
  );
}

export default {
  async PreToolUse({ action, cwd, agentType }, { project }) {
    const edited = action.kind === "edit" ? action.files : undefined;
    const paths = (edited ?? (action.kind === "shell" ? await shellWrites(action, cwd) : [])).map(({ path }) =>
      realPath(path),
    );
    const refused = paths.find((path) => !isTemporary(path, project) && (edited || !isBuildOutput(path, project)));
    if (!refused) return undefined;
    const what = isWithin(refused, project.root) ? portableRelative(project.root, refused) || "the project" : refused;
    return block(
      `${oneLine(agentType ?? "")} is read-only, and this would change ${oneLine(what)}. ` +
        `Describe the change in your report instead, or experiment on a copy under ${temporaryDirectory()}.`,
    );
  },
} satisfies Handlers;
