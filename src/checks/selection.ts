import type { Check } from "./check.ts";

/** Take a value that selects some of the tests. */
const FILTER =
  /^(?:-[kmtgeR]|-{1,2}(?:run|skip)|--(?:grep|fgrep|filter|tests?|test-?name-?pattern|test-?path-?patterns?|test_filter|example|name|tag|only|exclude|ignore|deselect|shard|group|testsuite|spec)|-Dtest|-pl|-only-testing)$/i;
const BARE_FILTER = /^--?(?:lf|last-failed|only-failures|failed|onlyChanged|changed|lib|doc|bins|short)$/;
/** Take a value that names a package. */
const PACKAGE = /^(?:--package|--workspace|--prefix|--cwd|--dir|--directory|-[CF])$/;
/** Take a value that does not change what is checked. */
const SETTING =
  /^(?:-[cfnopjrWO]|--(?:config|reporter|format|project|timeout|tb|cov|cov-report|color|env|environment|features|target|profile|jobs|require|import|loader|maxWorkers|max-warnings|output|out-?dir|junit-?xml|rootdir|configuration|framework|logger|verbosity|manifest-path|test-dir|ext|pool|build|settings)|-(?:count|timeout|tags|scheme|destination|project|workspace|coverprofile))$/;
const EVERYTHING = /^(?:|\.|\/*\.\.\.|:?all|src|lib|tests?|specs?|run|discover|analy[sz]e|\d+)$/;

function isFilter(flag: string): boolean {
  // Letter case tells short flags apart, but not long ones.
  return flag.length === 2 ? "kmtgeR".includes(flag.charAt(1)) : FILTER.test(flag);
}

function target(word: string): string {
  return word.replaceAll("\\", "/").replace(/^\.\/|\/(?:\.\.\.)?$/g, "");
}

/** What a runner's arguments limit it to. Nothing, for a run of everything. */
export function readSelection(args: readonly string[], ecosystem?: string): Pick<Check, "targets" | "filters"> {
  const targets: string[] = [];
  const filters: string[] = [];
  const rest = args.filter((word) => word !== "--");
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const equals = word.indexOf("=");
    const flag = equals < 0 ? word : word.slice(0, equals);
    const value = (): string =>
      equals >= 0 ? word.slice(equals + 1) : rest[0]?.startsWith("-") ? "" : (rest.shift() ?? "");
    if (!word.startsWith("-")) targets.push(equals < 0 ? word : "");
    else if (PACKAGE.test(flag) || (flag === "-p" && ecosystem === "rust")) targets.push(value());
    else if (isFilter(flag)) filters.push(`${flag} ${value()}`);
    else if (BARE_FILTER.test(flag)) filters.push(flag);
    else if (SETTING.test(flag)) value();
  }
  return { targets: targets.map(target).filter((word) => !EVERYTHING.test(word)), filters };
}
