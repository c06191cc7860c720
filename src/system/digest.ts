/** A short name for content: 64 bits of SHA-256, in hex. */
export function digest(content: string | Uint8Array): string {
  return new Bun.CryptoHasher("sha256").update(content).digest("hex").slice(0, 16);
}
