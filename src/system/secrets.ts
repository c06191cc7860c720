interface SecretPattern {
  readonly kind: string;
  /** A first group, if there is one, is context that stays; the rest of the match is the secret. */
  readonly pattern: RegExp;
}

/** Recognisable by their own form, wherever they stand. */
const CREDENTIALS: readonly SecretPattern[] = [
  {
    kind: "private key",
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\s*(?:[\w+/=]{16,}|[\w-]+: .*))*(?:(?:\s*[\w+/=]{1,15})?\s*-----END [A-Z ]+-----)?/g,
  },
  { kind: "API key", pattern: /\bsk-(?=[\w-]{0,200}\d)[\w-]{20,}|\b[sr]k_(?:live|test)_\w{16,}|\bAIza[\w-]{35}/g },
  { kind: "API key", pattern: /\bsk-(?:ant-(?!x{8})[\w-]{24,}|(?:proj-)?(?!x{8})[A-Za-z]{32,})/g },
  { kind: "AWS access key", pattern: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g },
  {
    kind: "access token",
    pattern: /\b(?:(?:gh[pousr]|npm|hf)_(?![xX]{8})[A-Za-z\d]{30,}|github_pat_(?![xX]{8})\w{30,})/g,
  },
  { kind: "access token", pattern: /\b(?:glpat-|xox[abeprs]-|pypi-AgE)[\w-]{16,}/g },
  { kind: "signed web token", pattern: /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}/g },
  // A password that repeats the user's name, as in `postgres:postgres`, is a published default.
  {
    kind: "password in a URL",
    pattern: /(:\/\/([^\s:/@]{0,100}):)(?![$<{*%]|(?:pass(?:word)?|PASS(?:WORD)?|\2)@)[^\s/@]{3,200}(?=@)/g,
  },
  { kind: "authorization header", pattern: /(\b(?:Bearer|Basic) +)(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{16,}/g },
  { kind: "access token", pattern: /\b(?:whsec_|ya29\.|do[opr]_v1_|shpat_|xapp-\d-|SG\.[\w-]{16,32}\.)[\w-]{24,}/g },
  { kind: "webhook address", pattern: /(hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]{24,}/g },
  // A labelled value counts only if it mixes letters and digits, and is no variable, path, call or name of a method.
  {
    kind: "password",
    pattern:
      /((?:pass(?:word|wd|phrase)|密码)["'`*]{0,2}(?: {0,8}[=:：]| is|是)\*{0,2} {0,8}["'`]?)(?![$<{%~./]|\w+:\/\/|argon2|pbkdf2|sha-?\d|base64|1password)(?=[^\s"'`]{0,80}\d)(?=[^\s"'`]{0,80}[a-z])(?:(?![()[\]"'`])[!-~]){6,80}(?![^\s"'`)，。；])/gi,
  },
  // Without a digit, only a literal that is assigned counts, unless it describes itself.
  {
    kind: "password",
    pattern:
      /([Pp]ass(?:word|wd)"? ?[=:] ?"|PASS(?:WORD|WD)="?)(?![\w-]{0,40}(?:[Pp]ass|your|example|change|here|required|xxx))[A-Za-z][a-z!@#-]{7,80}(?![^\s"'`])/g,
  },
  {
    kind: "password",
    pattern:
      /(\b(?:mysql\w{0,10}|mariadb)\b[^\n|;&]{0,200}? -p|\bcurl\b[^\n|;&]{0,200}? (?:-u|--user) ["']?[^\s:]{1,100}:)(?=[^\s"'`]{0,80}\d)\w[^\s"'`]{5,}/g,
  },
  {
    kind: "secret value",
    pattern:
      /((?:secret|token|(?:api|access|secret|private|account)[ _-]?key)["'`*]{0,2}(?: {0,8}[=:：]| is|(?<=--[\w-]{1,30}) )\*{0,2} {0,8}["'`]?)(?![~./])(?=[\w+/-]{0,200}\d)(?=[\w+/-]{0,200}[a-z\d]{12})[\w+/-]{16,}={0,2}/gi,
  },
];

/** Secret only by their position in a command. Too eager for prose, right for logs. */
const LABELLED: readonly RegExp[] = [
  /((?:secret|token|passw(?:or)?d|pwd|api[_-]?key|access[_-]?key|credentials?)\w{0,40}["']?(?: ?= ?|: ?))(?!\$)(?:"[^"]*"|'[^']*'|[^\s"'&;]+)/gi,
  /(--[\w-]{0,30}(?:secret|token|password|api-key) +)(?![$-])(?:"[^"]*"|'[^']*'|\S+)/gi,
  /(Authorization: *(?:\w+ +)?)(?!\$)[^\s"']+/gi,
  /(\b(?:mysql\w*|mariadb|sshpass)\b[^\n|;&]{0,200}? -p ?|\bcurl\b[^\n|;&]{0,200}? (?:-u|--user) +["']?[^\s:]+:)[^\s"']+/g,
  // Short options mean a password only to certain programs.
  ...(
    [
      ["(?:redis|valkey|keydb)-(?:cli|benchmark)", "-a|--pass"],
      [
        "mongo(?:sh|dump|restore|export|import|stat)?|cqlsh|cypher-shell|rabbitmqadmin|(?:docker|podman|helm registry|az|oc) login",
        "-p",
      ],
      ["sqlcmd|bcp|mosquitto_[ps]ub|ipmitool|zip|unzip", "-P"],
      ["ldap(?:search|add|modify|delete|whoami)", "-w"],
      ["https?|xh", "-a|--auth"],
      ["openssl|keytool", "-(?:pass(?:in|out)?|storepass|keypass)"],
    ] as const
  ).map(
    ([program, option]) =>
      new RegExp(
        `(\\b(?:${program}) (?:[^\\n|;&]{0,200}? )?(?:${option})[ =] {0,8})(?![$-])(?:"[^"]*"|'[^']*'|[^\\s"']+)`,
        "g",
      ),
  ),
  /(\b(?:redis|valkey|keydb)-cli\b[^\n|;&]{0,200}? (?:auth(?: \S+(?= \w))?|requirepass) +|\bidentified by +|\b(?:with|encrypted) password +)(?!\$)(?:"[^"]*"|'[^']*'|[^\s"']+)/gi,
  /((?:\b|_)(?:PASS|REDISCLI_AUTH)=|--pass(?:wd|phrase)?[ =])(?![$-]|\d{1,4}\b)(?:"[^"]*"|'[^']*'|[^\s"'&;]+)/g,
];

const ALL_PATTERNS = [...CREDENTIALS.map(({ pattern }) => pattern), ...LABELLED];

export interface Credential {
  readonly kind: string;
  readonly offset: number;
  /** Only for telling one credential from another. Never show it. */
  readonly text: string;
}

export function findCredentials(text: string): Credential[] {
  return CREDENTIALS.flatMap(({ kind, pattern }) =>
    Array.from(text.matchAll(pattern), (match) => ({ kind, offset: match.index, text: match[0] })),
  );
}

/** For commands and output on their way into a journal. Clip long text first. */
export function redactSecrets(text: string): string {
  const hide = (_match: string, context: unknown): string => `${typeof context === "string" ? context : ""}[redacted]`;
  return ALL_PATTERNS.reduce((rest, pattern) => rest.replace(pattern, hide), text);
}

/** What `redactSecrets` takes out of a text. */
export function secretsIn(text: string): string[] {
  return ALL_PATTERNS.flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([match, context = ""]) => match.slice(context.length)),
  );
}
