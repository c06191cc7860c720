import { join } from "node:path";
import { getNodeValue } from "jsonc-parser";
import { lineEndOf, type TextFile } from "../system/encoding.ts";
import { errorMessage, Failure } from "../system/errors.ts";
import { readTextFile } from "../system/files.ts";
import { firstJsonFault, positionOf } from "../system/json-faults.ts";
import { type JsonPath, nodeAt } from "../system/json-splice.ts";
import { isRecord } from "../system/shape.ts";
import type { Client } from "./client.ts";
import type { ClientSetup, SettingsFault } from "./setup.ts";

export type Settings = Readonly<Record<string, unknown>>;

export interface SettingsFile {
  readonly path: string;
  /** Undefined when there is no such file. */
  readonly content: TextFile | undefined;
}

/** Fails when something is at the path and is of another type. */
export function requireType({ path, content }: SettingsFile, at: JsonPath, type: "object" | "array"): void {
  const node = content && nodeAt(content.text, at);
  if (!node || node.type === type) return;
  const subject = at.length > 0 ? `"${at.join(".")}"` : "the settings";
  const expected = type === "object" ? "an object, in braces" : "a list, in square brackets";
  throw new Failure(`${path}, ${positionOf(content.text, node.offset)}: ${subject} must be ${expected}.`);
}

/** Fails, with line and column, on a file that cannot be edited safely. Comments and trailing commas can be. */
export function readSettingsFile(path: string): SettingsFile {
  const file = { path, content: readTextFile(path) };
  const fault = file.content && firstJsonFault(file.content.text);
  if (fault) throw new Failure(`${path}, ${fault}`);
  requireType(file, [], "object");
  return file;
}

/** Empty for a file that is missing or cannot be read. */
export function textOrNothing(path: string): string {
  try {
    return readTextFile(path)?.text ?? "";
  } catch {
    return "";
  }
}

/** For a client of which no more is known than that it needs JSON. */
export function syntaxFaults({ text }: TextFile): SettingsFault[] {
  const fault = firstJsonFault(text);
  return fault ? [{ problem: fault.replace(/\.$/, ""), fix: "Correct the JSON there." }] : [];
}

export function faultsOf(path: string, faults: ClientSetup["faults"]): SettingsFault[] {
  try {
    const content = readTextFile(path);
    return content ? faults(content) : [];
  } catch (error) {
    return [{ problem: `unreadable (${errorMessage(error)})`, fix: "Make it a file that you can read." }];
  }
}

export function settingsIn(text = ""): Settings {
  const root = nodeAt(text, []);
  const value: unknown = root && getNodeValue(root);
  return isRecord(value) ? value : {};
}

/** What a file in the client's own folder holds. */
export function userSettings({ files }: Client, name: string): Settings {
  const folder = files.userFolder();
  return settingsIn(folder && textOrNothing(join(folder, name)));
}

/** Gives a file that holds no value an object to add to, in front of whatever it does hold. */
export function withRootObject(text = ""): string {
  return nodeAt(text, []) ? text : `{}${lineEndOf(text)}${text}`;
}
