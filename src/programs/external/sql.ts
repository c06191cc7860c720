const COMMENT_OR_STRING = /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^']*'?/g;
const DROP = /^drop (database|schema|table|keyspace|owned by) (?:if exists )?([^ ,]+(?: ?, ?[^ ,]+)*)/i;
const EMPTY =
  /^(?:truncate (?:table )?(?:only )?([^ ,(]+(?: ?, ?[^ ,]+)*)|delete from (?:only )?([^ ]+)(?: (?:as )?\w+)?(?: where (?:true|1|1 ?= ?1))?(?: returning .*)?$)/i;
const BLANK = /^update (?:only )?([^ ]+) set (?!.*\bwhere\b)(?:.*, ?)?([\w.]+) ?= ?(?:''|null)(?: ?,|$)/i;
const ADDS_COLUMN = /\badd (?:column )?(?:if not exists )?(\w+)/gi;
const CREATE = /^create (?:temp(?:orary)? table (?:if not exists )?|(?:table|database|schema) (?!if ))([^ (]+)/i;

/** SQLite changes a table by copying its rows into a new one, dropping the old, and giving the new one its name. */
const COPY = /^(?:insert into|create table) ([^ (]+).* from ([^ ]+)$/i;
const RENAME = /^alter table ([^ ]+) rename to ([^ ]+)$/i;

/** Names such as `shop_test` and `tmp_import` say that the data is made to be thrown away. `#rows` is a temporary table in SQL Server. */
export function isThrowaway(name: string): boolean {
  return /^#|^(?:probe|scratch)$|(?:^|\.)(?:test|te?mp|scratch)_|[_-](?:test|te?mp)\d*$/i.test(name);
}

interface SqlLoss {
  /** Finishes the sentence "This would …". */
  readonly what: string;
  /** The database, schema or table. */
  readonly name: string;
  readonly isDatabase: boolean;
}

/** What a SQL text would destroy. A test database's own tables are no loss. */
export function sqlLosses(sql: string, inTestDatabase: boolean): SqlLoss[] {
  const statements = sql
    .replace(COMMENT_OR_STRING, (text) => (text === "''" ? text : text.startsWith("'") ? "'text'" : " "))
    .split(/;|^[ \t]*(?:go[ \t]*$|[\\.]\w[^;\n]*)/im)
    .map((statement) =>
      statement
        .replace(/["`[\]]/g, "")
        .replace(/\s+/g, " ")
        .trim(),
    );
  const renames = new Set(statements.map((statement) => RENAME.exec(statement)?.slice(1).join(" ")));
  const expendable = new Set<string | undefined>();
  const newColumns = new Set<string | undefined>();
  const losses: SqlLoss[] = [];
  let lossesAtBegin: number | undefined;

  for (const statement of statements) {
    if (/^(?:begin|start transaction)\b/i.test(statement)) lossesAtBegin = losses.length;
    if (/^commit\b/i.test(statement)) lossesAtBegin = undefined;
    if (/^rollback$/i.test(statement)) losses.length = lossesAtBegin ?? losses.length;
    expendable.add(CREATE.exec(statement)?.[1]);
    const [, copy, original] = COPY.exec(statement) ?? [];
    if (renames.has(`${copy} ${original}`)) expendable.add(original);

    const dropped = DROP.exec(statement);
    const emptied = EMPTY.exec(statement);
    // A column that was just added holds nothing yet.
    for (const [, column] of statement.matchAll(ADDS_COLUMN)) newColumns.add(column);
    const update = BLANK.exec(statement);
    const blanked = newColumns.has(update?.[2] ?? "") ? undefined : update;
    const names = (dropped?.[2] ?? emptied?.[1] ?? emptied?.[2] ?? blanked?.[1])?.split(/ ?, ?/) ?? [];
    const kind = dropped?.[1]?.toLowerCase().replace("owned", "objects owned");
    const isOwn = (name: string): boolean =>
      /^public(?:\.|$)/.test(name) || ((kind ?? "table") === "table" && !name.includes("."));
    const verb = kind ? `drop the ${kind}` : blanked ? `blank ${blanked[2]} in every row of` : "delete every row of";
    for (const name of names) {
      if (isThrowaway(name) || expendable.has(name) || (inTestDatabase && isOwn(name))) continue;
      losses.push({ what: `${verb} ${name}`, name, isDatabase: kind === "database" });
    }
  }
  return losses;
}
