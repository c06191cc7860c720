interface SecretPattern {
  readonly kind: string;
  /** A first group, if there is one, is context that stays; the rest of the match is the secret. */
  readonly pattern: RegExp;
}

/** Recognisable by their own form, wherever they stand. */
const CREDENTIALS: readonly SecretPattern[] = [
  { kind: "private key", pattern: /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\w\s+/=:,-]*/g },
  { kind: "API key", pattern: /\bsk-(?=[\w-]{0,200}\d)[\w-]{20,}|\b[sr]k_(?:live|test)_\w{16,}|\bAIza[\w-]{35}/g },
  { kind: "AWS access key", pattern: /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g },
  { kind: "access token", pattern: /\b(?:gh[pousr]_|github_pat_|npm_|hf_)(?=\w{0,200}[A-Z0-9])\w{30,}/g },
  { kind: "access token", pattern: /\b(?:glpat-|xox[abeprs]-|pypi-AgE)[\w-]{16,}/g },
  { kind: "signed web token", pattern: /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}/g },
  { kind: "password in a URL", pattern: /(:\/\/[^\s:/@]{0,100}:)(?![$<{*%]|pass(?:word)?@)[^\s/@]{3,200}(?=@)/g },
  { kind: "authorization header", pattern: /(\b(?:Bearer|Basic) +)(?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{16,}/g },
];

/** Secret only by their position in a command. Too eager for prose, right for logs. */
const LABELLED: readonly RegExp[] = [
  /((?:secret|token|passw(?:or)?d|pwd|api[_-]?key|access[_-]?key|credentials?)\w{0,40}["']?(?: ?= ?|: ?))(?!\$)(?:"[^"]*"|'[^']*'|[^\s"'&;]+)/gi,
  /(--[\w-]{0,30}(?:secret|token|password|api-key) +)(?![$-])(?:"[^"]*"|'[^']*'|\S+)/gi,
  /(Authorization: *(?:\w+ +)?)(?!\$)[^\s"']+/gi,
  /(\b(?:mysql\w*|mariadb|sshpass)\b[^\n|;&]{0,200}? -p ?|\bcurl\b[^\n|;&]{0,200}? (?:-u|--user) +["']?[^\s:]+:)[^\s"']+/g,
];

/** The kind and offset of a credential in the text, never the credential itself. */
export function findCredential(text: string): { kind: string; offset: number } | undefined {
  for (const { kind, pattern } of CREDENTIALS) {
    const offset = text.search(pattern);
    if (offset >= 0) return { kind, offset };
  }
  return undefined;
}

/** For commands and output on their way into a journal. Clip long text first. */
export function redactSecrets(text: string): string {
  const hide = (_match: string, context: unknown): string => `${typeof context === "string" ? context : ""}[redacted]`;
  const patterns = [...CREDENTIALS.map(({ pattern }) => pattern), ...LABELLED];
  return patterns.reduce((rest, pattern) => rest.replace(pattern, hide), text);
}
