/**
 * The encodings that are tried, in order, and whether with a byte order mark. A legacy code page cannot be named from a
 * few lines (statistical detectors take "Größe" for Shift JIS), so every one is read as Western.
 */
const FORMS = [
  ["utf-8", true],
  ["utf-32le", true],
  ["utf-32be", true],
  ["utf-16le", true],
  ["utf-16be", true],
  ["utf-16le", false],
  ["utf-16be", false],
  ["utf-8", false],
  ["windows-1252", false],
] as const;

/** A file's text, with what is needed to write it back byte for byte. Line ends are left as they are. */
export interface TextFile {
  readonly text: string;
  readonly encoding: (typeof FORMS)[number][0] | "latin1";
  readonly bom: boolean;
}

/** Required on first use, so that plain UTF-8 never pays for it. */
const iconv = (): typeof import("iconv-lite") => require("iconv-lite");

export function utf8File(text: string): TextFile {
  return { text, encoding: "utf-8", bom: false };
}

/** Whether bytes that were read as UTF-8 show no sign of being anything else. */
export function isPlainUtf8(text: string): boolean {
  return !/[\0\uFEFF\uFFFD]/.test(text);
}

export function isLegacy({ encoding }: TextFile): boolean {
  return !encoding.startsWith("utf");
}

/** The first reading that gives the same bytes back. Latin-1 always does. */
export function decodeText(bytes: Buffer): TextFile {
  if (isPlainUtf8(bytes.toString())) return utf8File(bytes.toString());
  for (const [encoding, bom] of FORMS) {
    const file = { text: iconv().decode(bytes, encoding), encoding, bom };
    // Any even number of bytes is valid UTF-16, so without a mark it must begin as our files do.
    if (!bom && encoding.startsWith("utf-16") && !/^[\t-\xff]/.test(file.text)) continue;
    if (encodeText(file)?.equals(bytes)) return file;
  }
  return { text: iconv().decode(bytes, "latin1"), encoding: "latin1", bom: false };
}

/** Undefined when the text has characters that its legacy encoding cannot hold. */
export function encodeText(file: TextFile): Buffer | undefined {
  const { text, encoding, bom } = file;
  if (encoding === "utf-8" && !bom) return Buffer.from(text);
  const bytes = iconv().encode(text, encoding, { addBOM: bom });
  return isLegacy(file) && iconv().decode(bytes, encoding) !== text ? undefined : bytes;
}

/** The line end that the text already uses, for lines added to it. */
export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}
