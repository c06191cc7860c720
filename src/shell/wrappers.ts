import { type Command, programName, texts, UNKNOWN, unknownWord, type Word } from "./command.ts";
import { readOptions } from "./options.ts";
import { resolvePath } from "./paths.ts";
import { inputSource } from "./printed.ts";

/** A program that runs the rest of its command line. Lists are separated by spaces. */
interface Wrapper {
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

function wrapperOf(program: string): Wrapper | undefined {
  switch (program) {
    case "sudo":
    case "doas":
    case "gsudo":
    case "pkexec":
    case "run0":
      return {
        valued: "-u --user -g --group -p --prompt -C -D --chdir -h -r -t -T -U",
        idle: "-l -v -e --list",
        folder: "-D --chdir",
      };
    case "env":
      return { valued: "-u --unset -C --chdir", folder: "-C --chdir" };
    case "command":
      return { idle: "-v -V" };
    case "nohup":
    case "setsid":
    case "busybox":
    case "unbuffer":
    case "chronic":
    case "winpty":
    case "noglob":
    case "cross-env":
    case "shx":
    case "corepack":
      return {};
    case "exec":
      return { valued: "-a" };
    case "time":
      return { valued: "-f --format -o --output" };
    case "nice":
    case "ionice":
      return { valued: "-n --adjustment -c --class" };
    case "stdbuf":
    case "strace":
      return { valued: "-i -o -e -s" };
    case "caffeinate":
    case "xvfb-run":
      return { valued: "-t -w -s -n" };
    case "timeout":
    case "gtimeout":
      return { valued: "-s --signal -k --kill-after", skip: 1 };
    case "flock":
    case "taskset":
    case "chrt":
      return { valued: "-w --timeout -E", skip: 1 };
    case "chroot":
      return { skip: 1 };
    case "sshpass":
      return { valued: "-p -f -d" };
    case "dotenv":
      return { valued: "-e -f -v" };
    case "npx":
    case "pnpx":
    case "bunx":
    case "uvx":
      return { valued: "-p --package --from --with --python -w --workspace" };
    case "npm":
    case "pnpm":
    case "yarn":
    case "bun":
      return {
        after: /^(exec|dlx|x)$/,
        valued: "-p --package -F --filter -C --dir --cwd --prefix --workspace",
        folder: "-C --dir --cwd",
      };
    case "bundle":
    case "composer":
    case "rbenv":
    case "pyenv":
    case "asdf":
      return { after: /^exec$/ };
    case "uv":
    case "poetry":
    case "pipenv":
    case "pipx":
    case "pdm":
    case "hatch":
    case "rye":
    case "pixi":
    case "conda":
    case "mamba":
    case "micromamba":
    case "doppler":
    case "op":
    case "devbox":
      return {
        after: /^run$/,
        valued: "--with --python -p -n --name --extra --group --project --package --directory --env-file",
        folder: "--directory",
      };
    case "direnv":
      return { after: /^exec$/, skip: 1 };
    case "wsl":
      return {
        valued: "-d --distribution -u --user --cd",
        idle: "-l --list --unregister --terminate -t --export --import --install --set-default -s",
      };
    case "docker":
    case "podman":
    case "nerdctl":
    case "docker-compose":
    case "podman-compose":
      return {
        after: /^((compose|container) )?(exec|run)$/,
        valued: CONTAINER_VALUED,
        skip: 1,
        folder: "-w --workdir",
        place: "container",
      };
    default:
      return undefined;
  }
}

/** The command inside a wrapper such as `sudo`, `npx` or `xargs`; undefined if this is none. */
export function unwrapped(command: Command): Command | undefined {
  const { program, args } = command;
  if (program === "xargs" || program === "parallel") return fedByInput(command);
  if (/^(python[\d.]*|py)$/.test(program)) return args[0]?.text === "-m" ? running(args.slice(1), command) : undefined;
  if (/^(kubectl|oc|fable|mise|aws-vault)$/.test(program)) return afterSeparator(command);
  if (program === "nix") return inNixShell(command);
  const wrapper = wrapperOf(program);
  return wrapper && inside(wrapper, command);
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

function afterSeparator(command: Command): Command | undefined {
  const args = texts(command.args);
  const separator = args.indexOf("--");
  if (separator < 0 || !args.slice(0, separator).some((arg) => /^(exec|run|check|x)$/.test(arg))) return undefined;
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
