import { hostTargetName } from "../../src/install/upgrade/origin.ts";
import { UsageError } from "../../src/system/errors.ts";

export interface Target {
  /** As it appears in an archive's name. */
  readonly name: string;
  readonly os: "linux" | "darwin" | "windows";
  readonly cpu: "x64" | "arm64";
  readonly musl: boolean;
}

function target(os: Target["os"], cpu: Target["cpu"], musl = false): Target {
  return { name: `${os}-${cpu}${musl ? "-musl" : ""}`, os, cpu, musl };
}

export const TARGETS: readonly Target[] = [
  target("linux", "x64"),
  target("linux", "arm64"),
  target("linux", "x64", true),
  target("linux", "arm64", true),
  target("darwin", "x64"),
  target("darwin", "arm64"),
  target("windows", "x64"),
  target("windows", "arm64"),
];

export function targetNamed(name: string): Target {
  const found = TARGETS.find((one) => one.name === name);
  if (found) return found;
  throw new UsageError(`Unknown target "${name}". There are: ${TARGETS.map((one) => one.name).join(", ")}.`);
}

export function hostTarget(): Target {
  return targetNamed(hostTargetName());
}

export function binaryName({ os }: Target): string {
  return os === "windows" ? "fable.exe" : "fable";
}
