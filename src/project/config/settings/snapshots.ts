import { atLeast } from "../../../system/shape.ts";
import { setting } from "../setting.ts";

export const snapshotSettings = () => ({
  keepDays: setting(atLeast(0), 7, { description: "Days to keep a snapshot for `fable undo`.", inProject: "ignored" }),
  maxTotalMiB: setting(atLeast(0), 1024, {
    description: "Disk space for the snapshots of all projects together. The oldest go first.",
    inProject: "ignored",
  }),
  maxFileMiB: setting(atLeast(0), 10, {
    description:
      "An uncommitted or ignored file above this size counts by its size and time, and `fable undo` cannot restore it.",
  }),
  maxIgnoredMiB: setting(atLeast(0), 256, {
    description:
      "Space in one snapshot for files that git does not look after: ignored ones such as `.env`, those outside the project, and a project without git. 0 copies none of them.",
    inProject: "ignored",
  }),
  budgetSeconds: setting(atLeast(0.01), 3, {
    description: "Time that a hook may spend on a snapshot before the journal's record of edits stands in.",
  }),
});
