/** A short name for content: 64 bits of SHA-256, in hex. */
export function digest(content: string | Uint8Array): string {
  return new Bun.CryptoHasher("sha256").update(content).digest("hex").slice(0, 16);
}

/**
 * A name of the same length for what an ordinary hook names, where starting any of Bun's hashes costs too much. Two
 * 32-bit multiply-and-shift lanes: good against accidents, not against someone who wants a collision.
 */
export function quickDigest(text: string): string {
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
