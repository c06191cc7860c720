import { managersCommand } from "../../install/upgrade/origin.ts";
import { type Refreshed, refreshInstalls } from "../../install/upgrade/refresh.ts";
import { downloadBinary, latestRelease, type Release } from "../../install/upgrade/release.ts";
import { replaceProgram } from "../../install/upgrade/replace-program.ts";
import { Failure } from "../../system/errors.ts";
import { VERSION } from "../../system/self.ts";
import { defineCommand, JSON_FLAG } from "../kit/command.ts";
import { print, printJson, talk } from "../kit/output.ts";

async function upgradeTo(release: Release, binary: string): Promise<Refreshed> {
  talk.progress(`Downloading fable ${release.version} from ${release.url}`);
  replaceProgram(binary, await downloadBinary(release), release.version);
  return refreshInstalls(binary);
}

export default defineCommand({
  meta: {
    description: "Replace this binary with the newest release",
    details:
      "Then refreshes the hooks and prompts that it installed for you and in this project. Exits 1, having changed nothing, if the download is damaged or a package manager owns the binary. No other command uses the network.",
    examples: ["fable upgrade", "fable upgrade --check"],
  },
  args: {
    check: { type: "boolean", description: "Only say whether there is a newer release" },
    json: JSON_FLAG,
  },
  async run({ args }) {
    if (!Bun.isStandaloneExecutable) {
      throw new Failure("This fable runs from source. Update the source, then run `fable install`.");
    }
    const binary = process.execPath;
    const manager = managersCommand(binary);
    if (manager && !args.check) {
      const refresh = manager.endsWith(" install") ? "" : ", then `fable install`";
      throw new Failure(`A package manager owns this fable. Run \`${manager}\`${refresh}.`);
    }
    const release = await latestRelease();
    const latest = release.version;
    const available = Bun.semver.order(latest, VERSION) > 0;
    const command = manager ?? "fable upgrade";
    const upgraded = available && !args.check;
    const { folders, warnings } = upgraded ? await upgradeTo(release, binary) : { folders: [], warnings: [] };

    if (args.json) printJson({ current: VERSION, latest, available, command, upgraded, refreshed: folders, warnings });
    else if (!available) print(`fable ${VERSION} is up to date. The newest release is ${latest}.`);
    else if (!upgraded) print(`fable ${latest} is out, and this is ${VERSION}. Run \`${command}\`.`);
    else {
      print(`Upgraded fable from ${VERSION} to ${latest} (${binary})`);
      for (const folder of folders) print(`  refreshed ${folder}`);
      for (const warning of warnings) talk.warn(warning);
      talk.info("Run `fable install --scope SCOPE` in any other project that has its own install.");
    }
    return 0;
  },
});
