import { type Command, programName, texts, UNKNOWN, unknownWord, type Word } from "./command.ts";
import { readOptions } from "./options.ts";
import { resolvePath } from "./paths.ts";
import { inputSource } from "./printed.ts";
import { isNamed, PYTHON } from "./program-names.ts";

/** A program that runs the rest of its command line. Lists are separated by spaces. */
interface Wrapper {
  readonly names: string;
  /** For a wrapper that the fields below cannot describe. */
  readonly open?: (command: Command) => Command | undefined;
  /** The words that must come first, such as `run` in `uv run`. */
  readonly after?: RegExp;
  readonly valued?: string;
  /** Operands that are the wrapper's own, such as the duration of `timeout`. */
  readonly skip?: number;
  /** Flags with which it runs nothing. */
  readonly idle?: string;
  /** Flags that name the folder to run in. */
  readonly folder?: string;
  readonly place?: Command["place"];
}

/** Programs that people run as `pnpm prisma`, without `exec`. Any other word there may be a script's name. */
const PACKAGE_BINARIES =
  /^(rimraf|del-cli|shx|prisma|drizzle-kit|sequelize(-cli)?|typeorm|knex|supabase|cdk|sst|serverless|wrangler)$/;
const CONTAINER_VALUED =
  "-e --env --env-file -u --user -w --workdir -v --volume --mount -p --publish --name --network --net --platform " +
  "--entrypoint -f --file --project-name --profile --context -H --host -l --label -m --memory --cpus --gpus --index --add-host --pull";

export const WRAPPERS: readonly Wrapper[] = [
  {
    names: "sudo doas gsudo pkexec run0",
    valued: "-u --user -g --group -p --prompt -C -D --chdir -h -r -t -T -U",
    idle: "-l -v -e --list",
    folder: "-D --chdir",
  },
  { names: "env", valued: "-u --unset -C --chdir", folder: "-C --chdir" },
  { names: "command", idle: "-v -V" },
  { names: "nohup setsid busybox unbuffer chronic winpty noglob cross-env shx corepack" },
  { names: "exec", valued: "-a" },
  { names: "time", valued: "-f --format -o --output" },
  { names: "nice ionice", valued: "-n --adjustment -c --class" },
  { names: "stdbuf strace", valued: "-i -o -e -s" },
  { names: "caffeinate xvfb-run", valued: "-t -w -s -n" },
  { names: "timeout gtimeout", valued: "-s --signal -k --kill-after", skip: 1 },
  { names: "flock taskset chrt", valued: "-w --timeout -E", skip: 1 },
  { names: "chroot", skip: 1 },
  { names: "sshpass", valued: "-p -f -d" },
  { names: "dotenv", valued: "-e -f -v" },
  { names: "npx pnpx bunx uvx", valued: "-p --package --from --with --python -w --workspace" },
  {
    names: "npm pnpm yarn bun",
    after: /^(exec|dlx|x)$/,
    valued: "-p --package -F --filter -C --dir --cwd --prefix --workspace",
    folder: "-C --dir --cwd",
  },
  { names: "bundle composer rbenv pyenv asdf", after: /^exec$/ },
  {
    names: "uv poetry pipenv pipx pdm hatch rye pixi conda mamba micromamba doppler op devbox",
    after: /^run$/,
    valued: "--with --python -p -n --name --extra --group --project --package --directory --env-file",
    folder: "--directory",
  },
  { names: "direnv", after: /^exec$/, skip: 1 },
  {
    names: "wsl",
    valued: "-d --distribution -u --user --cd",
    idle: "-l --list --unregister --terminate -t --export --import --install --set-default -s",
  },
  {
    names: "docker podman nerdctl docker-compose podman-compose",
    after: /^((compose|container) )?(exec|run)$/,
    valued: CONTAINER_VALUED,
    skip: 1,
    folder: "-w --workdir",
    place: "container",
  },
  { names: "xargs parallel", open: fedByInput },
  {
    names: PYTHON,
    open: (command) => (command.args[0]?.text === "-m" ? running(command.args.slice(1), command) : undefined),
  },
  { names: "rtk", open: throughRtk },
  { names: "kubectl oc fable mise aws-vault", open: afterSeparator },
  {
    names: "git-*",
    open: (command) => running([{ text: "git" }, { text: command.program.slice(4) }, ...command.args], command),
  },
  { names: "nix", open: inNixShell },
];

/** The command inside a wrapper such as `sudo`, `npx` or `xargs`; undefined if this is none. */
export function unwrapped(command: Command): Command | undefined {
  const wrapper = WRAPPERS.find(({ names }) => isNamed(command.program, names));
  return wrapper?.open ? wrapper.open(command) : wrapper && inside(wrapper, command);
}

/** The command that these words spell, run by another command. */
export function running(words: readonly Word[], outer: Command): Command | undefined {
  const [name, ...args] = words;
  if (!name) return undefined;
  // A package may carry its version: `npx rimraf@5`.
  const program = programName(name.text).replace(/(?<=.)@[\w.^~-]+$/, "");
  return {
    ...outer,
    program,
    invoked: name.text,
    args,
    wrappers: [...outer.wrappers, outer.program],
    wrappedBy: outer,
  };
}

function inside(wrapper: Wrapper, command: Command): Command | undefined {
  const syntax = { valued: wrapper.valued, stopAtOperand: true };
  let options = readOptions(command.args, syntax);
  const folderFlags = wrapper.folder?.split(" ") ?? [];
  const folders = options.values(...folderFlags);
  if (options.has("--help", "--version", ...(wrapper.idle?.split(" ") ?? []))) return undefined;

  const runsBinaries = /^(pnpm|yarn|bun)$/.test(command.program);
  if (runsBinaries && options.operands[0]?.text === "run") options = readOptions(options.operands.slice(1), syntax);
  const isPackageBinary = runsBinaries && PACKAGE_BINARIES.test(options.operands[0]?.text ?? "");
  for (let path = ""; wrapper.after && !isPackageBinary && !wrapper.after.test(path); ) {
    const [subcommand, ...rest] = options.operands;
    if (!subcommand || !/^(|compose|container)$/.test(path)) return undefined;
    path = `${path} ${subcommand.text}`.trim();
    options = readOptions(rest, syntax);
    folders.push(...options.values(...folderFlags));
  }

  const words = options.operands.slice(wrapper.skip ?? 0);
  const start = words.findIndex((word) => !/^(\w+=|--?$)/.test(word.text));
  const inner = start < 0 || words[start]?.text === "-c" ? undefined : running(words.slice(start), command);
  if (!inner) return undefined;
  const assigned = texts(words.slice(0, start)).map((text) => text.split(/=(.*)/s, 2));
  return {
    ...inner,
    env: { ...command.env, ...Object.fromEntries(assigned.filter((pair) => pair.length === 2)) },
    place: wrapper.place ?? command.place,
    cwd: folders.reduce((cwd, folder) => resolvePath(cwd, folder.text), wrapper.place ? undefined : command.cwd),
  };
}

/** rtk shortens the output of the command after it. `lint` is its own name for whichever linter a project has. */
function throughRtk(command: Command): Command | undefined {
  const { operands } = readOptions(command.args, { stopAtOperand: true });
  const first = operands[0]?.text ?? "";
  return first === "lint"
    ? undefined
    : running(operands.slice(/^(proxy|err|test|summary)$/.test(first) ? 1 : 0), command);
}

function afterSeparator(command: Command): Command | undefined {
  const args = texts(command.args);
  const separator = args.indexOf("--");
  if (separator < 0 || !args.slice(0, separator).some((arg) => /^(exec|run|check|x)$/.test(arg))) return undefined;
  // `mise run test -- ./...` hands arguments to a task.
  if (command.program === "mise" && args[0] === "run") return undefined;
  const inner = running(command.args.slice(separator + 1), command);
  const isCluster = command.program === "kubectl" || command.program === "oc";
  return inner && isCluster ? { ...inner, place: "container", cwd: undefined } : inner;
}

function inNixShell(command: Command): Command | undefined {
  const args = texts(command.args);
  const flag = args.findIndex((arg) => arg === "-c" || arg === "--command");
  return flag > 0 && /^(develop|shell)$/.test(args[0] ?? "")
    ? running(command.args.slice(flag + 1), command)
    : undefined;
}

/** `xargs` and `parallel` add what they read to the command line, or put it in place of a marker. */
function fedByInput(command: Command): Command | undefined {
  const options = readOptions(command.args, {
    valued: "-I -J -n -P -L -d -s -E -a -j --max-args --max-procs --delimiter --arg-file --jobs",
    stopAtOperand: true,
  });
  const listed = texts(options.operands).indexOf(":::");
  const words = listed < 0 ? options.operands : options.operands.slice(0, listed);
  const echo = { ...command, program: "echo", args: options.operands.slice(listed + 1) };
  const source = listed >= 0 ? echo : options.has("-a", "--arg-file") ? undefined : inputSource(command);
  const usesBraces =
    options.has("-i", "--replace") || (command.program === "parallel" && texts(words).join().includes("{}"));
  const marker = options.values("-I", "-J", "--replace")[0]?.text ?? (usesBraces ? "{}" : undefined);
  if (words.length === 0) return undefined;
  const inner = running(marker ? withMarkerFilled(words, marker, source) : [...words, unknownWord(source)], command);
  return inner && { ...inner, pipedFrom: undefined, input: undefined };
}

export function withMarkerFilled(words: readonly Word[], marker: string, source: Command | undefined): Word[] {
  return words.map((word) =>
    word.text.includes(marker)
      ? { ...word, ...unknownWord(source), text: word.text.replaceAll(marker, UNKNOWN) }
      : word,
  );
}
