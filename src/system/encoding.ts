export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "latin1";

/** A file's text, with what is needed to write it back byte for byte. Line ends are left as they are. */
export interface TextFile {
  readonly text: string;
  readonly encoding: Encoding;
  readonly bom: boolean;
}

export function utf8File(text: string): TextFile {
  return { text, encoding: "utf-8", bom: false };
}

/** Its mark begins like that of UTF-16, which it must not be taken for. */
export function isUtf32(bytes: Buffer): boolean {
  return bytes.length >= 4 && [0xfeff, 0xfffe0000].includes(bytes.readUInt32LE(0));
}

function utf16Order(bytes: Buffer): Encoding | undefined {
  if (bytes.length < 2 || bytes.length % 2 === 1) return undefined;
  if ((bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] !== 0 && bytes[1] === 0)) return "utf-16le";
  if ((bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[1] !== 0)) return "utf-16be";
  return undefined;
}

function decodeKeepingBom(bytes: Buffer): [string, Encoding] {
  const order = utf16Order(bytes);
  if (order) return [(order === "utf-16be" ? Buffer.from(bytes).swap16() : bytes).toString("utf16le"), order];
  const text = bytes.toString("utf8");
  const valid = !text.includes("\uFFFD") || Buffer.from(text).equals(bytes);
  // A legacy code page cannot be named from its bytes. Latin-1 at least gives every byte back unchanged.
  return valid ? [text, "utf-8"] : [bytes.toString("latin1"), "latin1"];
}

export function decodeText(bytes: Buffer): TextFile {
  const [text, encoding] = decodeKeepingBom(bytes);
  const bom = text.startsWith("\uFEFF");
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

/** Undefined when the text has characters that its legacy encoding cannot hold. */
export function encodeText({ text, encoding, bom }: TextFile): Buffer | undefined {
  const whole = bom ? `\uFEFF${text}` : text;
  if (encoding === "utf-8") return Buffer.from(whole);
  if (encoding === "latin1") return /[\u0100-\uFFFF]/.test(whole) ? undefined : Buffer.from(whole, "latin1");
  const bytes = Buffer.from(whole, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** The line end that the text already uses, for lines added to it. */
export function lineEndOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function splitLines(text: string): string[] {
  return text.split(/\r\n|\r|\n/);
}
