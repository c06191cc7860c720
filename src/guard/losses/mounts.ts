import { type Command, texts, type Word } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import { isAtOrBelow, pathOf, resolvePath } from "../../shell/paths.ts";

/** The place on this disk that a path in a container is, when `docker run -v` mounts it there. */
export function onHost(target: Word, command: Command): Word | undefined {
  let runner = command.wrappedBy;
  while (runner?.place === "container") runner = runner.wrappedBy;
  const path = pathOf(target, command);
  if (command.place !== "container" || runner?.place !== "local" || path === undefined) return undefined;

  for (const mount of texts(readOptions(runner.args, { valued: "-v --volume" }).values("-v", "--volume"))) {
    // Without a path before the colon, it is a named volume.
    const [, source, inside, mode] = /^((?:[./]|[a-z]:[/\\])[^:]*):([^:]+)(?::(.*))?$/i.exec(mount) ?? [];
    if (!source || !inside || mode?.includes("ro") || !isAtOrBelow(path, inside)) continue;
    const text = resolvePath(runner.cwd, `${source}/${path.slice(inside.length)}`);
    return text === undefined ? undefined : { ...target, text };
  }
  return undefined;
}
