// The record of one install. It lies beside the settings, so that a teammate's clone has it too.
import { inLayout } from "../project/layout.ts";
import { Failure } from "../system/errors.ts";
import { readTextFile } from "../system/files.ts";
import { formatJson } from "../system/json-splice.ts";
import {
  flag,
  type Infer,
  isRecord,
  listOf,
  mapOf,
  object,
  oneOf,
  optional,
  parseJson,
  text,
} from "../system/shape.ts";
import type { Site } from "./site.ts";

export const MANIFEST_FORMAT = 1;

const settingsBefore = object({
  /** `blank` is a file without any JSON value, and `dangling` a symlink that led nowhere. */
  file: oneOf("absent", "dangling", "blank", "present"),
  /** Objects and lists that were there and empty, by JSON pointer, each with the white space that it held. */
  empty: mapOf(text),
  /** Present if the install set `outputStyle`. `was` is the earlier value as the file spelled it. */
  outputStyle: optional(object({ was: optional(text) })),
  /** The permission rules that the install added. */
  allowed: optional(listOf(text)),
  /** The command that the install made the status line, where there was none. */
  statusLine: optional(text),
});

const manifestShape = object({
  v: oneOf(MANIFEST_FORMAT),
  version: text,
  /** The words before `hook` in our entries. */
  program: listOf(text),
  before: settingsBefore,
  hooksOnly: optional(flag),
  /** Folders that the install made, relative to the manifest. Those that bear fable's name need no record. */
  folders: listOf(text),
  /** Digests by relative path. A file has two only while an upgrade is under way. */
  files: mapOf(listOf(text)),
});

export type SettingsBefore = Infer<typeof settingsBefore>;
export type Manifest = Infer<typeof manifestShape>;

// A cloned repository supplies its own manifest, which must not lead a delete to anything but a prompt.
const OUR_FILE = /^[a-z-]+\/(biome\.json|fable[\w.-]*(\/\w[\w.-]*)*)$/;
const OUR_FOLDER = /^(\.|\.\.(\/\.\.)*|[a-z-]+(\/fable[\w.-]*(\/\w[\w.-]*)*)?)$/;

/** Undefined when there is none, or when it is damaged. */
export function readManifest({ manifestPath, scope }: Site): Manifest | undefined {
  const value = parseJson(readTextFile(manifestPath)?.text ?? "");
  if (isRecord(value) && typeof value.v === "number" && value.v > MANIFEST_FORMAT) {
    throw new Failure(`${manifestPath} was written by a newer fable, in a format that this one cannot read. Upgrade.`);
  }
  if (!manifestShape.fits(value)) return undefined;
  return {
    ...value,
    folders: value.folders.filter((path) => OUR_FOLDER.test(path) && (scope === "user" || !path.startsWith(".."))),
    files: Object.fromEntries(Object.entries(value.files).filter(([path]) => OUR_FILE.test(path))),
  };
}

export function renderManifest(manifest: Manifest, { layout }: Site): string {
  return inLayout(`${formatJson(manifest)}\n`, layout);
}
