// The newest release, as its server has it. Nothing else in fable uses the network.
import { errorMessage, Failure } from "../../system/errors.ts";
import { BINARY_NAME, hostTargetName } from "./origin.ts";

/** Defined by the build of a release. */
declare const LATEST_RELEASE_URL: string | undefined;

export interface Release {
  readonly url: string;
  readonly version: string;
}

function latestUrl(): string {
  const url = process.env.FABLE_RELEASE_URL || (typeof LATEST_RELEASE_URL === "string" ? LATEST_RELEASE_URL : "");
  if (url) return url.replace(/\/+$/, "");
  throw new Failure(
    "This fable is not from a release, so it knows no address to upgrade from. Pull and run scripts/install.sh again, or set FABLE_RELEASE_URL.",
  );
}

async function download(url: string): Promise<Buffer> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}.`);
    return Buffer.from(await response.arrayBuffer());
  } catch (error) {
    // The rest of Bun's message is advice for programmers.
    const [cause] = errorMessage(error).split(" For more information");
    throw new Failure(`Could not download ${url}, so nothing was changed: ${cause}`, { cause: error });
  }
}

export async function latestRelease(): Promise<Release> {
  const url = latestUrl();
  const version = `${await download(`${url}/VERSION`)}`.trim();
  if (!/^\d+\.\d+\.\d+(-[\w.-]+)?$/.test(version)) throw new Failure(`${url}/VERSION does not hold a version.`);
  return { url, version };
}

/** This machine's binary, from an archive whose checksum is right. */
export async function downloadBinary({ url }: Release): Promise<Uint8Array> {
  const name = `fable-${hostTargetName()}.tar.gz`;
  const sums = `${await download(`${url}/SHA256SUMS`)}`.split("\n").map((line) => line.trim().split(/ [ *]/));
  const expected = sums.find(([, file]) => file === name)?.[0]?.toLowerCase();
  if (!expected) throw new Failure(`${url}/SHA256SUMS does not list ${name}.`);
  const archive = await download(`${url}/${name}`);
  const actual = Bun.SHA256.hash(archive, "hex");
  if (actual !== expected)
    throw new Failure(`The checksum of ${name} is ${actual}, not ${expected}. Nothing was changed.`);
  const files = await new Bun.Archive(archive).files().catch(() => undefined);
  const binary = files?.get(BINARY_NAME);
  if (!binary) throw new Failure(`${name} is not an archive with ${BINARY_NAME} in it. Nothing was changed.`);
  return binary.bytes();
}
