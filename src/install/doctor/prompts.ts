import { type Finding, ok, warning } from "../../clients/setup.ts";
import { counted, listed } from "../../system/wording.ts";
import { blockChanges } from "../instructions.ts";
import { doubledDoctrine, type PromptState, promptState, promptsFor } from "../prompts.ts";
import { commandFor } from "../site.ts";
import { usesOurStyle } from "../wiring.ts";
import type { Layer, Survey } from "./survey.ts";

/** How each state reads, and what must happen before an install can replace such a file. */
const TROUBLES: readonly (readonly [PromptState, label: string, firstStep: string])[] = [
  ["missing", "Missing", "Run"],
  ["outdated", "Outdated", "Run"],
  ["edited", "Edited, so upgrades pass them by", "Keep your edits, or delete the files and run"],
  [
    "foreign",
    "Not fable's, yet in the place of its own",
    "Move them away (--migrate does so for an older kit's), and run",
  ],
];

function hasStyle({ site, manifest, settings }: Layer): boolean {
  return manifest ? manifest.before.outputStyle !== undefined : usesOurStyle(settings, site);
}

function checkFiles(layer: Layer, { layers }: Survey): Finding[] {
  const { site, manifest } = layer;
  if (manifest?.hooksOnly) return [ok(`none at ${site.scope} scope, which has only the hooks`)];
  const sharing = layers.filter((other) => other.site.folder === site.folder);
  const states = [...promptsFor(site, { style: hasStyle(layer) })].map(([name, content]) => {
    const recorded = sharing.flatMap((other) => other.manifest?.files[name] ?? []);
    return { name, state: promptState(site.folder, name, content, recorded) };
  });
  const findings = TROUBLES.flatMap(([trouble, label, firstStep]) => {
    const names = states.filter(({ state }) => state === trouble).map(({ name }) => name);
    return names.length > 0
      ? [warning(`${label}, in ${site.folder}: ${listed(names)}.`, `${firstStep} ${commandFor(site)}.`)]
      : [];
  });
  if (blockChanges(site).length > 0) {
    findings.push(warning(`${site.instructionsPath} lacks this version's doctrine.`, `Run ${commandFor(site)}.`));
  }
  if (!manifest) {
    findings.push(
      warning(`${site.manifestPath} is missing or unreadable, so an uninstall must guess.`, `Run ${commandFor(site)}.`),
    );
  }
  return findings.length > 0 ? findings : [ok(`${counted(states.length, "file")} up to date at ${site.scope} scope`)];
}

function checkDoctrine(survey: Survey): Finding[] {
  const { root, setup, installs, plugin } = survey;
  const { doctrine } = setup;
  const styled = installs.find(hasStyle);
  if (
    !doctrine ||
    !styled ||
    plugin ||
    doctrine.sources(root).length > 0 ||
    installs.some(({ site }) => site.scope !== "user")
  )
    return doubledDoctrine(survey);
  const fix = `Select the style "${doctrine.style.name}" again, or run ${commandFor(styled.site, "install --no-style")} to get the rule file.`;
  return [warning("The doctrine does not load: fable's output style is not the selected one.", fix)];
}

export function checkPrompts(survey: Survey): Finding[] {
  const { installs, plugin } = survey;
  const listedTwice = warning(
    "The plugin and an install each list the skills and agents. Hooks still act once.",
    `Keep one: \`fable uninstall\`, or \`${plugin?.uninstall}\`.`,
  );
  return [
    ...installs.flatMap((layer) => checkFiles(layer, survey)),
    ...checkDoctrine(survey),
    ...(plugin && installs.length > 0 ? [listedTwice] : []),
  ];
}
