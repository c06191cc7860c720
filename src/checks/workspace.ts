import { basename, dirname, join } from "node:path";
import { readTextFile } from "../system/files.ts";
import { asShape, either, listOf, object, optional, text } from "../system/shape.ts";
import { shellQuote } from "../system/shell.ts";

/** A package of a workspace that has tests of its own. */
export interface Member {
  /** From the root, with forward slashes. */
  readonly folder: string;
  readonly command: string;
}

const names = listOf(text);
const nodePackage = object({ name: optional(text), scripts: object({ test: text }) });
const rustPackage = object({ package: object({ name: text }) });

/** A manifest that cannot be read names no members. That of the root is reported where its checks are looked for. */
function parsed(path: string, parse: (source: string) => unknown): unknown {
  try {
    return parse(readTextFile(path)?.text ?? "");
  } catch {
    return undefined;
  }
}

function foldersWith(manifest: string, root: string, patterns: readonly string[] = []): string[] {
  const matches = (pattern: string): string[] =>
    Array.from(new Bun.Glob(`${pattern.replace(/^!?(?:\.\/)?|\/$/g, "")}/${manifest}`).scanSync(root), (path) =>
      dirname(path).replaceAll("\\", "/"),
    );
  const inside = patterns.filter((pattern) => !/^[!/]|\.\./.test(pattern));
  const excluded = patterns.filter((pattern) => /^![\w.*]/.test(pattern) && !pattern.includes("..")).flatMap(matches);
  return [...new Set(inside.flatMap(matches))]
    .filter((folder) => folder !== "." && !excluded.includes(folder) && !folder.includes("node_modules"))
    .sort();
}

export function nodeMembers(root: string, manager: string, isCheck: (script: unknown) => boolean): Member[] {
  const packagesIn = (value: unknown): string[] | undefined => asShape(object({ packages: names }), value)?.packages;
  const own = asShape(
    object({ workspaces: either(names, object({ packages: names })) }),
    parsed(join(root, "package.json"), Bun.JSONC.parse),
  )?.workspaces;
  const patterns =
    packagesIn(parsed(join(root, "pnpm-workspace.yaml"), Bun.YAML.parse)) ?? packagesIn(own) ?? asShape(names, own);
  return foldersWith("package.json", root, patterns).flatMap((folder) => {
    const member = asShape(nodePackage, parsed(join(root, folder, "package.json"), Bun.JSONC.parse));
    if (!member || !isCheck(member.scripts.test)) return [];
    const name = shellQuote(member.name ?? (manager === "yarn" ? basename(folder) : `./${folder}`));
    const commands: Readonly<Record<string, string>> = {
      pnpm: `pnpm --filter ${name} test`,
      yarn: `yarn workspace ${name} test`,
      bun: `bun run --filter ${name} test`,
    };
    return { folder, command: commands[manager] ?? `npm test --workspace ${shellQuote(folder)}` };
  });
}

export function rustMembers(root: string): Member[] {
  const manifest = asShape(
    object({ workspace: object({ members: names, exclude: optional(names) }) }),
    parsed(join(root, "Cargo.toml"), Bun.TOML.parse),
  );
  const { members = [], exclude = [] } = manifest?.workspace ?? {};
  return foldersWith("Cargo.toml", root, [...members, ...exclude.map((folder) => `!${folder}`)]).flatMap((folder) => {
    const name = asShape(rustPackage, parsed(join(root, folder, "Cargo.toml"), Bun.TOML.parse))?.package.name;
    return name === undefined ? [] : { folder, command: `cargo test -p ${shellQuote(name)}` };
  });
}

export function goMembers(root: string): Member[] {
  const source = readTextFile(join(root, "go.work"))?.text ?? "";
  const used = Array.from(
    source.matchAll(/^[ \t]*(?:use[ \t]+)?(\.\/\S+)[ \t]*(?:\/\/.*)?$/gm),
    ([, folder = ""]) => folder,
  );
  return foldersWith("go.mod", root, used).map((folder) => ({
    folder,
    command: `go test ${shellQuote(`./${folder}/...`)}`,
  }));
}
