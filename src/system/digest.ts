/** A short name for content: 64 bits of SHA-256, in hex. */
export function digest(content: string | Uint8Array): string {
  return new Bun.CryptoHasher("sha256").update(content).digest("hex").slice(0, 16);
}

/** For longer text, such as a payload that holds a whole file, starting a native hash is the cheaper way. */
const LONGEST_HASHED_IN_SCRIPT = 4096;

/**
 * A name of the same length for what an ordinary hook names: good against accidents, not against someone who wants a
 * collision. Short text goes through two 32-bit multiply-and-shift lanes, which spares starting any of Bun's hashes.
 */
export function quickDigest(text: string): string {
  if (text.length > LONGEST_HASHED_IN_SCRIPT) return Bun.hash.wyhash(text).toString(16).padStart(16, "0");
  let high = 0x811c9dc5;
  let low = 0x1b873593;
  for (let at = 0; at < text.length; at++) {
    const unit = text.charCodeAt(at);
    high = Math.imul(high ^ unit, 0x85ebca6b);
    high ^= high >>> 15;
    low = Math.imul(low ^ unit, 0xc2b2ae35);
    low ^= low >>> 13;
  }
  return (high >>> 0).toString(16).padStart(8, "0") + (low >>> 0).toString(16).padStart(8, "0");
}
