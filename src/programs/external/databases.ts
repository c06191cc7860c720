import { type Command, texts, UNKNOWN, type Word } from "../../shell/command.ts";
import { findCalls } from "../../shell/inline/calls.ts";
import { inlineCode } from "../../shell/inline/code.ts";
import { valuesOf } from "../../shell/inline/values.ts";
import { readOptions } from "../../shell/options.ts";
import { RANDOM_NAME } from "../../shell/printed.ts";
import { isNamed, READ_INTERPRETERS } from "../../shell/program-names.ts";
import type { Effect, Harm } from "../effect.ts";
import type { Program } from "../program.ts";
import { isRehearsal, programsFor } from "./actions.ts";
import { isThrowaway, sqlLosses } from "./sql.ts";

const LOSES_DATA = { area: "database", instead: "Work on a scratch database, or leave this to the user." } as const;
/** The clients whose dumps the guard recognises. */
const HOW_TO_DUMP = [
  ["psql pgcli dropdb", "pg_dump DATABASE > FILE"],
  ["mysql mariadb mycli", "mysqldump DATABASE > FILE"],
  ["sqlite3 sqlite", "sqlite3 DATABASE .dump > FILE"],
] as const;
const SQL_CLIENTS =
  "psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd invoke-sqlcmd sqlplus clickhouse clickhouse-client cockroach cqlsh snowsql usql trino bq turso wrangler prisma influx";
const DUMPERS = "pg_dump mysqldump mariadb-dump";
const CLIENT_VALUED =
  "-c -d -D -h -H -S -u -U -P -o --command --execute --dbname --database --host --port --user --username";
/** psql's -p takes the port, and its -e and -q take nothing. To mysql, -p is the password, glued to it or asked for. */
const PSQL_VALUED = `${CLIENT_VALUED} -p -f -v`;
const OTHERS_VALUED = `${CLIENT_VALUED} -e -q -Q`;
/** SQLite and DuckDB spell whole words after one dash. */
const FILE_CLIENT_VALUED = /^--?(?:c|s|f|cmd|init|separator|newline|nullvalue)$/;
const OPENS_ANOTHER = /(?:^|;|\*\/)[ \t]*(?:use|attach|connect|\\[cu]|\\connect|\.open)\s/im;
const RUNS_A_QUERY =
  /^(?:exec(?:ute(?:script|_batch)?|_driver_sql)?|query|run|raw|sql|unsafe|\$executeRaw(?:Unsafe)?)$/;
const SCRATCH_DATABASE = /^(?::memory:$|\/tmp\/)/;

/** Clients differ in how a query is passed, so every argument is tried as one, without any option glued to it. */
function queriesOf(command: Command): string[] {
  const args = texts(command.args).map((text) => text.replace(/^(?:--[\w-]+=|-[ceQq](?=\w+\s))/, ""));
  return [...args, command.input ?? ""];
}

function byQuery(names: string, losses: (command: Command) => readonly string[]): Program {
  return {
    names,
    effects: (command: Command): Harm[] =>
      isRehearsal(command) ? [] : losses(command).map((what) => ({ kind: "harm", ...LOSES_DATA, what })),
  };
}

function sqlClientEffects(command: Command): Effect[] {
  if (isRehearsal(command)) return [];
  const queries = queriesOf(command);
  const isFile = /^(?:sqlite3?|duckdb)$/.test(command.program);
  const database = isFile ? databaseFile(command) : databaseOnServer(command);
  const staysThere = !queries.some((query) => OPENS_ANOTHER.test(query));
  if (isFile && staysThere && isScratchFile(database, command)) return [];
  // A variable that is not set here may be set in the user's shell, and its name still tells.
  const inTests =
    staysThere && (database?.text ? [database.text] : (database?.assumedEmpty ?? [])).some(namesTestDatabase);
  const isDumped = queries.some((query) => /^\.backup\s/.test(query) || (query === ".dump" && writesToFile(command)));
  const harms = queries
    .flatMap((query) => sqlLosses(query, inTests))
    .map(({ what, name, isDatabase }) => {
      const whole = thingOf(isDatabase ? { text: name } : database, command);
      const harm = unlessDumped(what, staysThere ? [whole, tableOf(name, whole)] : [], command);
      return isFile && staysThere ? { ...harm, file: database } : harm;
    });
  return isDumped ? [{ kind: "dump", thing: thingOf(database, command) }, ...harms] : harms;
}

/** One spelling for a database, whichever tool names it. */
function thingOf(database: Word | undefined, { program, args, cwd, env, place, wrappedBy }: Command): string {
  const [, urlHost, urlName] = /^\w+:\/\/(?:.*@)?([^:/]*)[^/]*\/([^?]+)/.exec(database?.text ?? "") ?? [];
  const name = urlName || database?.text || database?.assumedEmpty?.join() || env?.PGDATABASE || "by default";
  const host = urlHost || (readOptions(args, { valued: "-h --host" }).values("-h", "--host")[0]?.text ?? env?.PGHOST);
  const machine = place === "remote" ? wrappedBy?.args[0]?.text : undefined;
  const server = program.startsWith("sqlite") ? cwd : (host ?? machine ?? "localhost");
  return `the database ${name} at ${server}`;
}

function tableOf(name: string, database: string): string {
  return `the table ${name} of ${database}`;
}

function unlessDumped(what: string, sparedBy: readonly string[], { program }: Command): Harm {
  const [, dump] = HOW_TO_DUMP.find(([names]) => isNamed(program, names)) ?? [];
  const instead = dump
    ? `First run \`${dump}\` as a command of its own, or work on a scratch database.`
    : LOSES_DATA.instead;
  return { kind: "harm", area: "database", what, instead, sparedBy };
}

function writesToFile({ redirects }: Command): boolean {
  return redirects.some(({ mode, target }) => mode !== "read" && !target.text.startsWith("/dev/"));
}

/** `dumper` is the command itself, or the one whose output it compresses. */
function dumpEffects(command: Command): Effect[] {
  const dumper = isNamed(command.program, DUMPERS) ? command : command.pipedFrom;
  if (!dumper || !isNamed(dumper.program, DUMPERS)) return [];
  const isPostgres = dumper.program === "pg_dump";
  const valued = isPostgres
    ? "-d -h -p -U -f -F -t -T -n -N -j -Z --dbname --host --port --username --file --format --table"
    : "-h -P -u -r --host --port --user";
  const options = readOptions(dumper.args, { valued });
  const isKept = writesToFile(command) || options.has(...(isPostgres ? ["-f", "--file"] : ["-r", "--result-file"]));
  const lacksData = options.has(
    ...(isPostgres ? ["-s", "--schema-only", "-T", "--exclude-table", "-n", "-N"] : ["-d", "--no-data"]),
  );
  if (!isKept || lacksData) return [];
  const [database, ...listed] = [...options.values("-d", "--dbname"), ...options.operands];
  const whole = thingOf(database, dumper);
  const tables = texts(isPostgres ? options.values("-t", "--table") : listed);
  return (tables.length > 0 ? tables.map((name) => tableOf(name, whole)) : [whole]).map((thing) => ({
    kind: "dump",
    thing,
  }));
}

function databaseOnServer({ program, args }: Command): Word | undefined {
  const options = readOptions(args, { valued: program === "psql" ? PSQL_VALUED : OTHERS_VALUED });
  // To other clients an operand is a login or a host. Of two, one may be the value of an option that is not listed here.
  const operands = /^(?:psql|pgcli|mysql|mariadb|mycli)$/.test(program) ? options.operands : [];
  const [database, ...others] = [...options.values("-d", "-D", "--dbname", "--database"), ...operands];
  return others.length === 0 ? database : undefined;
}

function databaseFile({ args }: Command): Word | undefined {
  return args.find(({ text }, index) => !text.startsWith("-") && !FILE_CLIENT_VALUED.test(args[index - 1]?.text ?? ""));
}

function isScratchFile(file: Word | undefined, { program, cwd = "" }: Command): boolean {
  if (!file) return program === "duckdb";
  const isInTemp = cwd === "/tmp" || cwd.includes(RANDOM_NAME);
  if (file.text.includes(RANDOM_NAME)) return true;
  return SCRATCH_DATABASE.test(file.text) || (isInTemp && /^[\w.-]+$/.test(file.text));
}

/** Takes a name, a file, an address or a connection string. */
function namesTestDatabase(text: string): boolean {
  const path = /dbname=(\S*)/.exec(text)?.[1] ?? text.replace(/:\/\/[^/]*/, ":");
  const name = /(?:^|\/)([\w-]+)(?:\.(?:db|sqlite3?|duckdb))?(?:\?.*)?$/.exec(path)?.[1] ?? "";
  return name === "test" || isThrowaway(name);
}

/** A database in memory or under a temp folder. DuckDB and SQLite use memory when they are given no file. */
function opensScratchDatabase(code: string): boolean {
  if (code.split(/["'`]|sqlite:\/{3}/).some((text) => SCRATCH_DATABASE.test(text))) return true;
  const namesNoFile = /(?:connect|Database)\(\)|duckdb\.(?:execute|sql|query)\(|sqlite:\/\/["']/.test(code);
  return /sqlite|duckdb/i.test(code) && (namesNoFile || /tempfile|mkdtemp|tmpdir/.test(code));
}

/** The SQL that inline code hands to a driver. */
function driverLosses(command: Command): string[] {
  const code = inlineCode(command);
  if (!code || opensScratchDatabase(code.text)) return [];
  // Regular expressions and test helpers have an `exec` or a `run` too.
  const usesSqlite = /sqlite|Database/.test(code.text);
  const calls = findCalls(code, RUNS_A_QUERY).filter(({ name }) => usesSqlite || !/^(?:exec|run)$/.test(name));
  const queries = calls.flatMap(({ args: [query = []], variables }) =>
    // SQLAlchemy wraps a query in `text(…)`.
    valuesOf(query[0]?.text === "text" && query.length > 1 ? query.slice(1) : query, variables),
  );
  // What is added to the end of a query at run time may be its WHERE.
  const sql = queries.map((query) => query.replace(new RegExp(`(?<=\\w)${UNKNOWN}$`), " $&")).join("\n;");
  const connections = findCalls(code, /^(?:connect|create_engine|Database)$/).flatMap(
    ({ args: [first = []], variables }) => valuesOf(first, variables),
  );
  return sqlLosses(sql, connections.length > 0 && connections.every(namesTestDatabase) && !OPENS_ANOTHER.test(sql)).map(
    ({ what }) => what,
  );
}

function mongoLosses(command: Command): string[] {
  const code = queriesOf(command).map((query) => query.replace(/"[^"]*"|'[^']*'/g, '""'));
  const has = (pattern: RegExp): boolean => code.some((query) => pattern.test(query));
  if (has(/\.dropDatabase\s*\(/)) return ["drop a database"];
  return has(/\.drop\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?\)/) ? ["delete a whole collection"] : [];
}

function redisLosses(command: Command): string[] {
  const { operands } = readOptions(command.args, {
    valued: "-h -p -a -n -u -s --user --pass --cacert --cert --key --pattern",
  });
  const flushes = [operands[0]?.text, command.input].some((text) => /^[ \t]*flush(?:all|db)\b/im.test(text ?? ""));
  return flushes ? ["delete every key in the store"] : [];
}

function createOrDrop(command: Command): Effect[] {
  const valued = "-h -p -U -O -T -E --host --port --username --owner --template --encoding --maintenance-db";
  const [database] = readOptions(command.args, { valued }).operands;
  if (!database || isRehearsal(command) || isThrowaway(database.text)) return [];
  const thing = thingOf(database, command);
  return [
    command.program === "createdb"
      ? { kind: "make", thing }
      : unlessDumped(`drop the database ${database.text}`, [thing], command),
  ];
}

/** Elasticsearch and OpenSearch drop an index on a DELETE of its address. */
function searchIndexLosses(command: Command): string[] {
  const args = texts(command.args);
  const index = args.map((text) => /:9200\/([^/?]+)\/?(?:\?|$)/.exec(text)?.[1]).find(Boolean);
  const deletes = args.some((text) => /^(?:-X|--request=)?DELETE$/i.test(text));
  return deletes && index && !isThrowaway(index) ? [`delete the search index ${index}`] : [];
}

export const programs: readonly Program[] = [
  { names: SQL_CLIENTS, effects: sqlClientEffects },
  { names: `${DUMPERS} gzip zstd xz bzip2`, effects: dumpEffects },
  { names: "createdb dropdb", effects: createOrDrop },
  byQuery(READ_INTERPRETERS, driverLosses),
  byQuery("mongo mongosh", mongoLosses),
  byQuery("redis-cli valkey-cli keydb-cli", redisLosses),
  byQuery("curl http https xh", searchIndexLosses),
  ...programsFor(LOSES_DATA, [
    { names: "mysqladmin mariadb-admin", actions: [{ verb: /(?:^| )drop /, what: "drop a database" }] },
    { names: "pg_dropcluster", actions: [{ what: "delete a PostgreSQL cluster with all its databases" }] },
    { names: "mongorestore", actions: [{ given: /--drop\b/, what: "drop collections before restoring them" }] },
    {
      names: "etcdctl",
      actions: [{ verb: /(?:^| )del /, given: /--prefix|--from-key/, what: "delete a range of keys" }],
    },
    {
      names: "kafka-topics kafka-topics.sh",
      actions: [{ given: /--delete\b/, what: "delete a topic with its messages" }],
    },
    {
      names: "rabbitmqctl",
      actions: [{ verb: /^(?:(?:force_)?reset|delete_vhost)\b/, what: "delete a broker's queues" }],
    },
  ]),
];
