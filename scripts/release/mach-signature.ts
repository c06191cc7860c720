// macOS kills a program whose signature does not match its pages. Bun signs ad hoc as it trims; this checks its work.
const MACH_O_64 = 0xfeedfacf;
const HEADER_SIZE = 32;
const LC_CODE_SIGNATURE = 0x1d;
const EMBEDDED_SIGNATURE = 0xfade0cc0;
const CODE_DIRECTORY = 0xfade0c02;
const SHA_256 = 2;

/** Where the load commands say that the signature lies. */
function signatureRange(binary: Buffer): [start: number, end: number] | undefined {
  for (let left = binary.readUInt32LE(16), at = HEADER_SIZE; left > 0; left--, at += binary.readUInt32LE(at + 4)) {
    if (binary.readUInt32LE(at) !== LC_CODE_SIGNATURE) continue;
    const start = binary.readUInt32LE(at + 8);
    return [start, start + binary.readUInt32LE(at + 12)];
  }
  return undefined;
}

/** A signature, unlike the file around it, is big-endian: a count, then a type and an offset for each blob. */
function sha256Directory(signature: Buffer): Buffer | undefined {
  const blobAt = (index: number): Buffer => signature.subarray(signature.readUInt32BE(16 + 8 * index));
  return Array.from({ length: signature.readUInt32BE(8) }, (_, index) => blobAt(index)).find(
    (blob) => blob.readUInt32BE(0) === CODE_DIRECTORY && blob[37] === SHA_256,
  );
}

/** Undefined if the signature ends the file and has the right hash for every page before it. */
export function signatureFault(binary: Buffer): string | undefined {
  if (binary.length < HEADER_SIZE || binary.readUInt32LE(0) !== MACH_O_64) return "it is not a Mach-O program";
  const [start, end] = signatureRange(binary) ?? [];
  if (start === undefined) return "it is not signed";
  if (end !== binary.length || binary.readUInt32BE(start) !== EMBEDDED_SIGNATURE) return "no signature ends the file";
  const directory = sha256Directory(binary.subarray(start));
  if (!directory) return "its signature has no SHA-256 hashes";
  const hashes = directory.subarray(directory.readUInt32BE(16));
  const [pages, signedLength] = [directory.readUInt32BE(28), directory.readUInt32BE(32)];
  const pageSize = 2 ** directory.readUInt8(39);
  if (signedLength !== start || pages !== Math.ceil(start / pageSize)) return "its signature covers only part of it";
  for (let page = 0; page < pages; page++) {
    const hash = Bun.SHA256.hash(binary.subarray(page * pageSize, Math.min((page + 1) * pageSize, start)), "hex");
    if (hash !== hashes.toString("hex", page * 32, (page + 1) * 32)) return `the hash of page ${page} is wrong`;
  }
  return undefined;
}
