// Both formats are written here so that file modes and dates do not depend on the machine that makes the release.
export interface Entry {
  /** ASCII, and at most 100 characters. */
  readonly name: string;
  readonly content: Uint8Array;
  readonly mode: number;
}

export function textEntry(name: string, text: string, mode = 0o644): Entry {
  return { name, content: Buffer.from(text), mode };
}

/** libdeflate's, from 0 to 12. Any gzip or zip reader unpacks them all. */
export type CompressionLevel = NonNullable<Bun.LibdeflateCompressionOptions["level"]>;

/** The earliest date that zip can hold. */
const MODIFIED = Date.UTC(1980, 0, 1) / 1000;
const TAR_BLOCK = 512;

function octal(value: number, width: number): string {
  return `${value.toString(8).padStart(width - 1, "0")}\0`;
}

function tarHeader({ name, content, mode }: Entry): Buffer {
  const header = Buffer.alloc(TAR_BLOCK);
  const owner = octal(0, 8);
  header.write(name);
  header.write(octal(mode, 8) + owner + owner + octal(content.length, 12) + octal(MODIFIED, 12), 100);
  // The checksum is summed with spaces in its own place. Type 0 is a plain file.
  header.write(`${" ".repeat(8)}0`, 148);
  header.write("ustar\x0000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(octal(checksum, 7), 148);
  return header;
}

export function tarGz(entries: readonly Entry[], level: CompressionLevel): Uint8Array {
  const padding = ({ content }: Entry): Buffer => Buffer.alloc((TAR_BLOCK - (content.length % TAR_BLOCK)) % TAR_BLOCK);
  const blocks = entries.flatMap((entry) => [tarHeader(entry), entry.content, padding(entry)]);
  return Bun.gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * TAR_BLOCK)]), { library: "libdeflate", level });
}

/** Little-endian fields, each with its width in bytes. */
function fields(...values: readonly (readonly [width: 2 | 4, value: number])[]): Buffer {
  return Buffer.concat(
    values.map(([width, value]) => {
      const field = Buffer.alloc(width);
      field.writeUIntLE(value, 0, width);
      return field;
    }),
  );
}

const ZIP = {
  localHeader: 0x04034b50,
  centralHeader: 0x02014b50,
  end: 0x06054b50,
  version: 20,
  madeOnUnix: 0x0314,
  deflated: 8,
  firstDay: 0x21,
  plainFile: 0o100000,
} as const;

/** The part that an entry's two headers share. Flags, time of day and extra field are zero. */
function zipDescription({ name, content }: Entry, packed: Uint8Array): Buffer {
  return Buffer.concat([
    fields([2, ZIP.version], [2, 0], [2, ZIP.deflated], [2, 0], [2, ZIP.firstDay]),
    fields([4, Bun.hash.crc32(content)], [4, packed.length], [4, content.length], [2, name.length], [2, 0]),
  ]);
}

export function zip(entries: readonly Entry[], level: CompressionLevel): Uint8Array {
  const files: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const entry of entries) {
    const packed = Bun.deflateSync(Buffer.from(entry.content), { library: "libdeflate", level });
    const [name, description] = [Buffer.from(entry.name), zipDescription(entry, packed)];
    const file = Buffer.concat([fields([4, ZIP.localHeader]), description, name, packed]);
    const modeAndPlace = fields([2, 0], [2, 0], [2, 0], [2, 0], [2, ZIP.plainFile | entry.mode], [4, offset]);
    directory.push(fields([4, ZIP.centralHeader], [2, ZIP.madeOnUnix]), description, modeAndPlace, name);
    files.push(file);
    offset += file.length;
  }
  const listing = Buffer.concat(directory);
  const count = entries.length;
  const end = fields([4, ZIP.end], [2, 0], [2, 0], [2, count], [2, count], [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...files, listing, end]);
}
