import { UsageError } from "../../src/system/errors.ts";
import type { Target } from "./targets.ts";

/** An archive as a package manager sees it. */
export interface Download {
  readonly target: Target;
  readonly url: string;
  readonly sha256: string;
}

/** A name that is reserved never to resolve. Manifests need an address, so they get this one when there is none. */
export const NO_ADDRESS = "https://unpublished.invalid";

/** The address in a form that is safe between quotes in sh, PowerShell, Ruby and YAML. */
export function readBaseUrl(text: string, flag = "--base-url"): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || /[?#]/.test(url.href) || url.username || url.password) {
    throw new UsageError(`${flag} must be an http or https address without a login, query or fragment: ${text}`);
  }
  if (/['"`$\\]/.test(url.host)) throw new UsageError(`${flag} has no valid host name: ${text}`);
  return url.href.replace(/\/+$/, "").replaceAll("'", "%27");
}

/** Where GitHub serves the newest release, for the address of any. Another host's address stays as it is. */
export function latestUrlOf(baseUrl: string): string {
  return baseUrl.replace(/\/releases\/download\/.+$/, "/releases/latest/download");
}

/** The repository, for the address of a GitHub release; otherwise the address itself. */
export function homepage(baseUrl: string): string {
  return baseUrl.replace(/\/releases\/(latest\/download|download\/.+)$/, "");
}
