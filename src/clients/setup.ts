// What installing into a client, and checking that install, needs to know of it.
import type { TextFile } from "../system/encoding.ts";
import type { EventName } from "./event.ts";

export const SCOPES = ["user", "project", "local"] as const;
export type Scope = (typeof SCOPES)[number];

export interface ScopeFiles {
  readonly scope: Scope;
  /** Holds the prompts and the record of the install. Two scopes may share one. */
  readonly folder: string;
  readonly settingsPath: string;
  /** The user's file in which the doctrine goes as a marked block, for a client without `doctrine` files. */
  readonly instructionsPath?: string;
}

/** What the rules want one hook entry to deliver. */
export interface Registration {
  readonly event: EventName;
  /** Absent where every call is wanted. */
  readonly matcher?: string;
  readonly timeoutSeconds: number;
}

/** An item for the list at `hooks.<event>` in a settings file, under the client's own name for the event. */
export type HookItem = readonly [event: string, item: object];

export interface SettingsFault {
  /** With line and column, where it has them. */
  readonly problem: string;
  readonly fix: string;
}

/** Only `broken` means that fable, or a part of it, does not run. */
export type Finding =
  | { readonly status: "ok"; readonly message: string }
  | { readonly status: "warning" | "broken"; readonly message: string; readonly fix: string };

export function ok(message: string): Finding {
  return { status: "ok", message };
}

export function warning(message: string, fix: string): Finding {
  return { status: "warning", message, fix };
}

export function broken(message: string, fix: string): Finding {
  return { status: "broken", message, fix };
}

/** For a client that loads the doctrine from a file of its own: a rule file, or a style that a setting selects. */
export interface DoctrineFiles {
  readonly rule: string;
  readonly style: { readonly file: string; readonly key: string; readonly name: string };
  /** The files from which a session in the project gets it. */
  sources(root: string): string[];
}

export interface Plugin {
  readonly id: string;
  /** The file that switches it on. */
  readonly settingsPath: string;
  readonly uninstall: string;
}

export interface ClientSetup {
  readonly program: {
    readonly name: string;
    /** Before it, the hooks are known not to work. */
    readonly oldestVersion?: string;
    /** Before it, nobody has tried them. */
    readonly testedVersion?: string;
    readonly update: string;
  };
  /** From the weakest to the strongest. The user's is missing when there is no home. */
  scopes(root: string): ScopeFiles[];
  /** Whether a session that is started below the project's top still gets the project's hooks. */
  readonly reachesSubfolders: boolean;
  /** `program` is the words before `hook`. */
  hooks(program: readonly string[], wanted: readonly Registration[], scope: Scope): HookItem[];
  /** What a settings file must hold besides its hooks. */
  readonly requiredKeys?: Readonly<Record<string, unknown>>;
  /** Content by path in a scope's folder. */
  prompts(style: boolean): Map<string, string>;
  readonly doctrine?: DoctrineFiles;
  /** The list in a settings file that spares commands an approval, and the rules for what our prompts prescribe. */
  readonly permissions?: {
    readonly path: readonly string[];
    readonly rules: readonly string[];
    forChecks(checks: Readonly<Record<string, string>>): string[];
  };
  /** The setting that shows a command's output in the status bar. */
  readonly statusLine?: { readonly key: string; running(command: string): object };
  /** Why the client would skip a whole settings file. */
  faults(file: TextFile): SettingsFault[];
  /** Settings that keep hooks from running although they are all there. */
  obstacles(root: string): Finding[];
  /** For a client that skips hooks until they are trusted. `howTo` is said after an install. */
  readonly trust?: {
    readonly scopes: readonly Scope[];
    readonly howTo: string;
    /** The trust is in an entry as it is written, and not in the folder. */
    readonly isOfEachEntry?: boolean;
    check(root: string, install: ScopeFiles): Finding | Promise<Finding>;
  };
  /** fable's plugin, if it is switched on. */
  plugin?(root: string): Plugin | undefined;
  /** Where the client would look for a hook's program, if its settings have a say in that. */
  lookUp?(command: string, root: string): { readonly command: string; readonly PATH: string | undefined };
  /** With what to try if that session fired no hook. */
  latestSession?(root: string): { readonly id: string; readonly started: number; readonly fix: string } | undefined;
}
