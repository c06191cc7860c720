// The prompts for a client that has neither fable's agents nor its workflows.
import { listAssets, readAsset } from "../system/self.ts";

const SKILLS = ["fable-checkpoint", "fable-debrief"];

/** By their path in a client's folder. */
export function plainSkills(): Map<string, string> {
  return new Map(SKILLS.flatMap((name) => listAssets(`skills/${name}`)).map((path) => [path, readAsset(path)]));
}

/** Without the paragraph on skills, and the sentences that name an agent. */
export function plainDoctrine(): string {
  return readAsset("templates/doctrine.md")
    .split(/\r?\n/)
    .filter((line) => !/\bskills?\b/.test(line))
    .map((line) =>
      line
        .split(/(?<=\.) /)
        .filter((sentence) => !sentence.includes("`fable-"))
        .join(" "),
    )
    .join("\n")
    .trimEnd();
}
