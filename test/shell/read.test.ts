import { describe, expect, test } from "bun:test";
import { UNKNOWN } from "../../src/shell/command.ts";
import { tidyPath } from "../../src/shell/paths.ts";
import { readCommands } from "../../src/shell/read.ts";

const here = tidyPath(import.meta.dir);
const read = (text) => readCommands(text, "bash", { cwd: here, home: "/home/ada", env: { SET: "yes" } });
const find = async (text, program) => (await read(text)).commands.find((command) => command.program === program);

describe("the arguments that a program receives", () => {
  test.each([
    [`x a\\ b 'c d' "e $SET" $'f\\tg' ""`, ["a b", "c d", "e yes", "f\tg", ""]],
    ["x ~ ~/a '~' a~ ~bob/c", ["/home/ada", "/home/ada/a", "~", "a~", "/home/bob/c"]],
    ["x {a,b{1..2}}z {} {08..10} '{a,b}'", ["az", "b1z", "b2z", "{}", "08", "09", "10", "{a,b}"]],
    ['v="a b"; x $v "$v" $NONE "$NONE/c"', ["a", "b", "a b", "/c"]],
    ["v=a; v+=b; export w=$v/c; x $w", ["ab/c"]],
    ["v=old; v=new x $v", ["old"]],
    ["v=a; (v=b); x $v", ["a"]],
    ['v=(a "b c"); v+=(d); x "${v[@]}" ${v[0]}', ["a", "b c", "d", "a"]],
    ["v=/a/b.tar.gz; x ${v%.*} ${v%%.*} ${v##*/} ${v/a/z}", ["/a/b.tar", "/a/b", "b.tar.gz", "/z/b.tar.gz"]],
    ["x ${NONE:-a} ${SET:+b} ${NONE:?}", ["a", "b", UNKNOWN]],
    ["set -u; x $NONE/a", [`${UNKNOWN}/a`]],
    ['[ -n "$NONE" ] && x "$NONE"/a', [`${UNKNOWN}/a`]],
    ['x "$(pwd)" $(dirname /a/b) `echo c` $(date)', [here, "/a", "c", UNKNOWN]],
    ['x "$(cd / && pwd)" $(mktemp -d)', ["/", "/tmp/tmp.XXXXXXXXXX"]],
    ['f() { shift; x "$@"; }; f a b "c d"', ["b", "c d"]],
    ["bash -c 'x $1 $V' _ a", ["a"]],
    ["V=a bash -c 'x $V'", ["a"]],
    ["trap 'x $v' EXIT; v=late", ["late"]],
    ["c='x a'; eval \"$c\" b", ["a", "b"]],
    ["echo 'x a' | sudo sh", ["a"]],
    ["bash <<E\nx \\$HOME\nE", ["/home/ada"]],
    ["echo 'x a' > run.sh; sh run.sh", ["a"]],
    ["ls | xargs -I% x %/a", [`${UNKNOWN}/a`]],
    ["fi; x a", ["a"]],
  ])("%s", async (text, args) => {
    expect((await find(text, "x")).args.map((word) => word.text)).toEqual(args);
  });

  test("only unquoted wildcards are live", async () => {
    const { args } = await find(`x *.a '*.b' "[id]"/*`, "x");
    expect(args).toEqual([{ text: "*.a", glob: true }, { text: "*.b" }, { text: "[[]id]/*", glob: true }]);
  });
});

test.each(["echo 'x a'", "# x a", "cat <<'E'\n$(x)\nE", "f() { x; }", "command -v x", "bash -n -c x", "npm run x"])(
  "%j does not run x",
  async (text) => expect(await find(text, "x")).toBeUndefined(),
);

test.each([
  ["sudo -u app env A=1 timeout -s KILL 5 /bin/x", ["sudo", "env", "timeout"], "local"],
  ["npx -y x@2", ["npx"], "local"],
  ["pnpm --filter web exec x", ["pnpm"], "local"],
  ["uv run --with y python3 -m x", ["uv", "python3"], "local"],
  ["fable check -- bash -lc x", ["fable", "bash"], "local"],
  ["fable watchdog run --stall 5 -- x", ["fable"], "local"],
  ["fable card add text --accept 'x a'", ["fable"], "local"],
  ["flock /tmp/lock -c 'x a'", ["flock"], "local"],
  ["find . -exec x {} +", ["find"], "local"],
  ["docker compose -f a.yml exec -T db sh -c x", ["docker", "sh"], "container"],
  ["kubectl -n a exec pod -- x", ["kubectl"], "container"],
  ["ssh -p 22 host sudo x", ["ssh", "sudo"], "remote"],
  ['echo "$(( $(x) + 1 ))"', [], "local"],
])("%s runs x through %j", async (text, wrappers, place) => {
  expect(await find(text, "x")).toMatchObject({ wrappers, place });
});

test.each([
  ["cd / && x", "/"],
  ["(cd /); x", here],
  ["pushd /; popd; x", here],
  ["cd missing; x", here],
  ["cd missing && y; x", here],
  ["cd missing && { y; x; }", `${here}/missing`],
  ["cd missing || exit; x", `${here}/missing`],
  ["set -e; cd missing; x", `${here}/missing`],
  ["mkdir missing; cd missing; x", `${here}/missing`],
  ["cd $(y); x", undefined],
  ["env -C / x", "/"],
])("%s runs x in %s", async (text, cwd) => {
  expect((await find(text, "x")).cwd).toBe(cwd);
});

describe("whether a failure of x fails the whole text", () => {
  test.each([
    "y; x",
    "x && y",
    "y | x",
    "set -e; x; y",
    "set -euo pipefail; x | y; y",
    "x || exit 1; y",
    "x || { y; exit 2; }",
    "x; exit $?",
    "x; code=$?; y; exit $code",
    "if ! x; then exit 1; fi",
    "out=$(x)",
    "(cd / && x)",
    "bash -ec 'x; y'",
  ])("it does in %s", async (text) => expect((await find(text, "x")).decidesStatus).toBe(true));

  test.each([
    "x; y",
    "x | y",
    "x || true",
    "x && y || z",
    "! x",
    "x &",
    "echo $(x)",
    "set -e; x && y; z",
    "set -e; set +e; x; y",
    "set -e; (x; y) || true",
    "if x; then y; fi",
    "for a in 1 2; do x; done",
    "bash -c x | y",
  ])("it does not in %s", async (text) => expect((await find(text, "x")).decidesStatus).toBe(false));
});

test.each([
  ["a long text", `echo ${"é".repeat(600_000)}`, "1 MiB"],
  ["deep substitutions", `${"echo $(".repeat(5000)}x${")".repeat(5000)}`, "nested"],
  ["deep subshells", `${"( ".repeat(5000)}x${" )".repeat(5000)}`, "nested"],
  ["many wrappers", `${"sudo ".repeat(100)}x`, "nested"],
  ["an eval of itself", "a='eval $a'; eval $a", "nested"],
  ["multiplied braces", `echo ${"{a,b}".repeat(40)}`, "words"],
  ["a huge range", "echo {1..99999999999}", "words"],
  ["a doubling variable", `a=xx; ${"a=$a$a; ".repeat(60)}`, "characters"],
  ["nested loops", `${"for a in a b c d e f; do ".repeat(9)}x${"; done".repeat(9)}`, "commands"],
])("%s is past a limit", async (_name, text, reason) => {
  expect((await read(text)).unreadable).toContain(reason);
});

test.each([
  ["/c/Users/ada/", "C:/Users/ada"],
  ["c:\\a\\..\\..", "C:/"],
  ["\\\\?\\D:\\a", "D:/a"],
  ["\\\\server\\share\\a", "//server/share/a"],
])("on Windows %s is %s", (path, tidy) => expect(tidyPath(path, "win32")).toBe(tidy));
