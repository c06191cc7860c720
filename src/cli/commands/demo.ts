import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { errorMessage } from "../../system/errors.ts";
import { makePrivateDirectory } from "../../system/files.ts";
import { realPath, temporaryDirectory } from "../../system/paths.ts";
import { removeFolder } from "../../system/temporaries.ts";
import { Stage } from "../demo/stage.ts";
import { STORIES, type Story } from "../demo/stories.ts";
import { defineCommand } from "../kit/command.ts";
import { paint, print } from "../kit/output.ts";

function playForFaults(story: Story): string[] {
  const home = realPath(mkdtempSync(join(makePrivateDirectory(temporaryDirectory()), "fable-demo-")));
  try {
    const stage = new Stage(home);
    story.play(stage);
    return stage.faults;
  } catch (error) {
    return [errorMessage(error)];
  } finally {
    removeFolder(home);
  }
}

export default defineCommand({
  meta: {
    description: "Watch the real hooks catch planted failures",
    details:
      "Each story plays in a temporary repository with its own home, and touches nothing of yours. Exits 1 if one misbehaves.",
    examples: ["fable demo"],
  },

  run() {
    const stories = STORIES.filter(({ needsGit }) => !needsGit || Bun.which("git"));
    let behaved = 0;
    for (const [index, story] of stories.entries()) {
      print(paint.heading(`${index + 1}. ${story.title}`));
      const faults = playForFaults(story);
      for (const fault of faults) print(paint.bad(`   FAILED ${fault}`));
      if (faults.length === 0) behaved++;
      print("");
    }
    if (stories.length < STORIES.length)
      print(`Left out, because git is not installed: ${STORIES.length - stories.length} stories`);
    print(
      (behaved === stories.length ? paint.good : paint.bad)(
        `Stories that behaved as expected: ${behaved}/${stories.length}`,
      ),
    );
    return behaved === stories.length ? 0 : 1;
  },
});
