import type { FileTexts } from "../../snapshots/changes.ts";
import { isManifest } from "./files.ts";
import type { Weakening } from "./finding.ts";
import { productChange } from "./product.ts";
import { weakenedRunners } from "./runner-changes.ts";
import { weakenedTests } from "./test-changes.ts";

interface Changes {
  /** The tests, scripts and settings that the agent changed. */
  readonly own: readonly FileTexts[];
  /** The code under test. Each costs calls of git, and most turns only add tests. */
  product(): readonly FileTexts[];
  earlierProduct(): readonly FileTexts[];
}

export async function findWeakenings(root: string, { own, product, earlierProduct }: Changes): Promise<Weakening[]> {
  const manifests = own.filter(({ path }) => isManifest(path));
  const tests = weakenedTests(own, () => productChange([...product(), ...manifests], earlierProduct()));
  return [...tests, ...(await weakenedRunners(own, root))];
}
