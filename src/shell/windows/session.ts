import { isFolder } from "../../system/files.ts";
import {
  type Command,
  type Dialect,
  programName,
  type Reading,
  type Surroundings,
  UNKNOWN,
  type Word,
} from "../command.ts";
import { resolvePath, tidyPath } from "../paths.ts";
import { type Budget, PastLimit } from "../script.ts";
import { Effort } from "./effort.ts";

/** What a command takes from its position in the text. */
interface Position {
  readonly decidesStatus: boolean;
  readonly background: boolean;
  readonly place: Command["place"];
  readonly afterFailure: boolean;
  readonly inBranch?: boolean;
  /** Nothing after it runs if it fails, as before `&&`. */
  readonly guardsRest: boolean;
}

/** Programs that are the same on every system, whose arguments the guard reads as paths. */
const TAKES_PATHS = /^(?:git|rm|rimraf|npx|pnpm|yarn|bunx)$/;

export const DRIVE_ALONE = /^[a-z]:$/i;

type Details = Pick<Command, "program" | "invoked" | "args"> & Partial<Command>;

/** The state that PowerShell and cmd both keep while a text is read: where it stands, and what it has run. */
export class Session {
  readonly effort: Effort;
  readonly env: Record<string, string> = {};
  readonly folderStack: (string | undefined)[] = [];
  cwd: string | undefined;
  position: Position = {
    decidesStatus: true,
    background: false,
    place: "local",
    afterFailure: false,
    guardsRest: false,
  };
  private readonly commands: Command[] = [];
  /** Each drive has a current folder of its own. */
  private readonly foldersOnDrives = new Map<string | undefined, string | undefined>();

  constructor(
    private readonly dialect: Dialect,
    readonly surroundings: Surroundings,
    budget: Budget,
  ) {
    this.effort = new Effort(budget);
    this.cwd = surroundings.cwd.includes(UNKNOWN) ? undefined : tidyPath(surroundings.cwd);
  }

  read(work: () => void): Reading {
    try {
      work();
      return { commands: this.commands };
    } catch (error) {
      if (error instanceof PastLimit) return { commands: this.commands, unreadable: error.message };
      throw error;
    }
  }

  at<T>(change: Partial<Position>, work: () => T): T {
    const before = this.position;
    this.position = { ...before, ...change };
    const result = work();
    this.position = before;
    return result;
  }

  record(details: Details): Command {
    const { guardsRest: _, ...position } = this.position;
    const command: Command = {
      dialect: this.dialect,
      cwd: this.cwd,
      wrappers: [],
      env: { ...this.env },
      ...position,
      ...details,
      args: TAKES_PATHS.test(details.program) ? details.args.map(withSlashes) : details.args,
      redirects: details.redirects?.map(({ mode, target }) => ({ mode, target: withSlashes(target) })) ?? [],
    };
    this.effort.spendCommand(command.args.length);
    this.effort.step(Object.keys(this.env).length);
    for (const word of command.args) this.effort.spendText(word.text.length);
    this.commands.push(command);
    return command;
  }

  /** Undefined when the place cannot be known. */
  locate(path: Word): string | undefined {
    if (path.unresolved || path.glob) return undefined;
    this.effort.spendText(path.text.length + (this.cwd?.length ?? 0));
    return resolvePath(this.cwd, withSlashes(path).text);
  }

  /** Both shells carry on in the old folder when the new one is missing. `D:` alone is that drive's current folder. */
  changeFolder(path: Word): void {
    this.foldersOnDrives.set(driveOf(this.cwd), this.cwd);
    const lastOnDrive = DRIVE_ALONE.test(path.text) ? this.foldersOnDrives.get(driveOf(path.text)) : undefined;
    const folder = lastOnDrive ?? this.locate(path);
    if (folder === undefined || this.position.guardsRest || this.mayExist(folder)) this.cwd = folder;
  }

  /** Without /d, cmd's `cd` sets the current folder of another drive and does not go there. */
  changeFolderOnDrive(path: Word): void {
    const [from, to] = [driveOf(this.cwd), driveOf(path.text)];
    if (!from || !to || from === to) this.changeFolder(path);
    else if (!DRIVE_ALONE.test(path.text)) this.foldersOnDrives.set(to, this.locate(path));
  }

  private mayExist(folder: string): boolean {
    const onOtherSystem = process.platform !== "win32" && /^[a-z]:/i.test(folder);
    if (onOtherSystem || this.position.place !== "local" || isFolder(folder)) return true;
    // An earlier command that names the folder, such as mkdir or git clone, may have made it.
    const name = folder.slice(folder.lastIndexOf("/") + 1).toLowerCase();
    return this.commands.slice(0, -1).some(({ program, args }) => {
      this.effort.step(args.length + 1);
      return program !== "test-path" && args.some((word) => word.text.toLowerCase().includes(name));
    });
  }
}

function driveOf(path: string | undefined): string | undefined {
  return /^[a-z]:/i.exec(path ?? "")?.[0].toUpperCase();
}

export function withSlashes(path: Word): Word {
  return { ...path, text: path.text.replaceAll("\\", "/") };
}

/** `C:\Tools\Git.exe` runs `git`, and `gradlew.bat` runs `gradlew`. */
export function windowsProgram(invoked: string): string {
  return programName(invoked)
    .toLowerCase()
    .replace(/\.bat$/, "");
}
