// Apart from `digest.ts`, which every hook loads.
import { digest } from "ohash";
import { splitLines } from "./encoding.ts";

/** Names an installed file or a baseline, whatever its line ends. Manifests and markers store 64 bits of it, in hex. */
export function textDigest(text: string): string {
  return Buffer.from(digest(splitLines(text).join("\n")), "base64url").toString("hex", 0, 8);
}
