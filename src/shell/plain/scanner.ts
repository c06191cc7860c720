import { endOfRun, holdsAny, isLetter, isListed, isWordCharacter } from "../../system/characters.ts";
import { homeDirectory } from "../../system/paths.ts";
import { type Dialect, UNKNOWN } from "../command.ts";

const ENDS_A_WORD = " \t\n|&;<>()";
const NEVER_PLAIN = { bash: "`{}", powershell: "`{}@$,#" };
const FOLLOWS_THE_SHELL = "PWD OLDPWD";
const SET_BY_BASH = "RANDOM SRANDOM UID EUID USER LOGNAME HOSTNAME OSTYPE SECONDS LINENO PPID";
/** How an agent quotes a commit message. */
const HEREDOC_START = "$(cat <<'EOF'\n";
const HEREDOC_END = "\nEOF\n";

/** An unset variable is empty, unless bash gives it a value of its own. */
function inheritedValue(name: string): string | undefined {
  const value = name === "HOME" ? homeDirectory() : process.env[name];
  if (value !== undefined) return value;
  return isListed(name, SET_BY_BASH) || name.startsWith("BASH") || name.startsWith("EPOCH") ? undefined : "";
}

/** Takes plain words and fixed phrases off the front of a text. A method that meets anything else gives undefined. */
export class Scanner {
  /** False once the text may have given a variable another value than the environment's. */
  knowsVariables = true;
  private at = 0;

  constructor(
    private readonly text: string,
    readonly dialect: Exclude<Dialect, "cmd">,
  ) {}

  /** The next character, or nothing at the end. */
  get next(): string {
    return this.text.charAt(this.at);
  }

  take(phrase: string): boolean {
    const isNext = this.text.startsWith(phrase, this.at);
    if (isNext) this.at += phrase.length;
    return isNext;
  }

  /** As `take`, for a phrase that must not be the start of a longer word. */
  takeWhole(phrase: string): boolean {
    return ENDS_A_WORD.includes(this.text.charAt(this.at + phrase.length)) && this.take(phrase);
  }

  /** Blanks, joined lines and a comment. */
  skipSpace(): void {
    while (this.take(" ") || this.take("\t") || (this.dialect === "bash" && this.take("\\\n")));
    if (this.next === "#" && this.dialect === "bash") this.takeRun((character) => character !== "\n");
  }

  /** A program's name or a variable's, which holds no quote, escape or expansion. */
  takeName(): string {
    return this.takeRun((character) => isWordCharacter(character) || "./+-".includes(character));
  }

  get isBetweenWords(): boolean {
    return ENDS_A_WORD.includes(this.next);
  }

  takeWord(): string | undefined {
    const { at: start, dialect } = this;
    // PowerShell ends such a word at its closing quote: `"main"--force` is two.
    const endsAtQuote = dialect === "powershell" && (this.next === "'" || this.next === '"');
    let word = "";
    while (!this.isBetweenWords) {
      const piece = dialect === "bash" && this.at === start && this.take("~") ? this.home() : this.takePiece();
      if (piece === undefined || (endsAtQuote && !this.isBetweenWords)) return undefined;
      word += piece;
    }
    return this.at > start ? word : undefined;
  }

  private takeRun(fits: (character: string) => boolean): string {
    const start = this.at;
    this.at = endOfRun(this.text, start, fits);
    return this.text.slice(start, this.at);
  }

  private takeCharacter(): string | undefined {
    const character = this.text.charAt(this.at++);
    // PowerShell also takes typographic quotes and dashes as syntax.
    const isForeign = this.dialect === "powershell" && character > "~";
    return isForeign || (character < " " && character !== "\n" && character !== "\t") ? undefined : character;
  }

  private takePiece(): string | undefined {
    if (this.take("'")) return this.quoted("'");
    if (this.take('"')) return this.quoted('"');
    if (NEVER_PLAIN[this.dialect].includes(this.next)) return undefined;
    if (this.dialect === "bash" && this.take("\\")) return this.take("\n") ? "" : this.takeCharacter();
    if (!this.take("$")) return this.takeCharacter();
    const value = this.variable();
    // Outside quotes, a value must stay the one word that it is.
    return value && !holdsAny(value, " ", "\t", "\n", "*", "?", "[") ? value : undefined;
  }

  private quoted(quote: string): string | undefined {
    let text = "";
    while (!this.take(quote)) {
      const piece = quote === '"' && "$`\\".includes(this.next) ? this.specialInQuotes() : this.takeCharacter();
      if (piece === undefined) return undefined;
      text += piece;
    }
    return text;
  }

  private specialInQuotes(): string | undefined {
    if (this.dialect === "powershell") return this.take("\\") ? "\\" : undefined;
    if (this.take("\\")) return this.take("\n") ? "" : '$`"\\'.includes(this.next) ? this.takeCharacter() : "\\";
    if (this.take(HEREDOC_START)) return this.heredoc();
    // bash joins lines first, so what follows the break may still make a substitution of this `$`.
    if (!this.take("$") || this.take("\\\n")) return undefined;
    return '" |)/\\'.includes(this.next) ? "$" : this.variable();
  }

  private heredoc(): string | undefined {
    // Inside a substitution, bash also ends the text at a line that only begins with the delimiter.
    const end = this.text.indexOf("\nEOF", this.at - 1);
    const body = this.text.slice(this.at, end);
    if (end < this.at || body.endsWith("\n")) return undefined;
    this.at = end;
    if (!this.take(HEREDOC_END)) return undefined;
    this.takeRun((character) => character === " ");
    return this.take(")") ? body : undefined;
  }

  /** What follows a `$`. */
  private variable(): string | undefined {
    if (this.take("?")) return UNKNOWN;
    const isBraced = this.take("{");
    const name = isLetter(this.next) ? this.takeRun(isWordCharacter) : undefined;
    if (!name || (isBraced && !this.take("}")) || isListed(name, FOLLOWS_THE_SHELL)) return undefined;
    return this.knowsVariables ? inheritedValue(name) : undefined;
  }

  private home(): string | undefined {
    return this.knowsVariables && (this.next === "/" || this.isBetweenWords) ? homeDirectory() : undefined;
  }
}
