import { type Command, texts } from "../../shell/command.ts";
import { readOptions } from "../../shell/options.ts";
import type { Effect } from "../effect.ts";
import type { Program } from "../program.ts";
import { mirroring, ON_ANOTHER_MACHINE } from "../rsync.ts";
import { isRehearsal } from "./actions.ts";
import { ON_AN_EMULATOR } from "./cloud.ts";

const VALUED = "--profile --region --endpoint-url --project --exclude --include --acl --cache-control --config -x";
const EMPTY_FOLDER = /(?:^|\/)[._]?empty[\w-]*\/?$/i;

/** A tool that makes one folder or bucket the same as another. With any of `flags`, or given none, it also deletes. */
function syncing(name: string, verb: string, flags: readonly string[]): Program {
  return {
    names: name,
    effects(command: Command): Effect[] {
      const options = readOptions(command.args, { valued: VALUED });
      const verbLength = verb.split(" ").length;
      const [source, destination] = options.operands.slice(verbLength);
      if (texts(options.operands.slice(0, verbLength)).join(" ") !== verb || !source || !destination) return [];
      if ((flags.length > 0 && !options.has(...flags)) || isRehearsal(command)) return [];
      if (options.has("-n", "--backup-dir", "--include", "-x")) return [];
      if (!ON_ANOTHER_MACHINE.test(destination.text)) {
        const contents = { ...source, text: `${source.text}/` };
        return mirroring(contents, destination, texts(options.values("--exclude")), command);
      }
      // Mirroring a build is how sites are deployed, and mirroring an empty folder is how buckets are wiped.
      if (!EMPTY_FOLDER.test(source.text) || ON_AN_EMULATOR.test(texts(command.args).join(" "))) return [];
      const what = `delete everything in ${destination.text}`;
      return [{ kind: "harm", area: "infrastructure", what, instead: "List it, and let the user delete it." }];
    },
  };
}

export const programs: readonly Program[] = [
  syncing("aws", "s3 sync", ["--delete"]),
  syncing("gsutil", "rsync", ["-d"]),
  syncing("gcloud", "storage rsync", ["--delete-unmatched-destination-objects"]),
  syncing("rclone", "sync", []),
];
