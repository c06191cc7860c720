// The prompt files as they lie in the checkout.
import { basename, dirname } from "node:path";
import { parse } from "yaml";
import { workflowScripts } from "../../src/clients/claude/setup.ts";
import { listAssets, readAsset } from "../../src/system/self.ts";

function readPrompt(path: string, name: string) {
  const [, frontmatter, body] = readAsset(path).match(/^---\n(.*?)\n---\n(.*)$/s);
  return { path, name, fields: parse(frontmatter), body };
}

export const SKILLS = listAssets("skills").map((path) => readPrompt(path, basename(dirname(path))));
export const AGENTS = listAssets("agents").map((path) => readPrompt(path, basename(path, ".md")));
export const WORKFLOWS = [...workflowScripts()].map(([file, source]) => ({
  path: `templates/workflows/${file}`,
  name: basename(file, ".js"),
  source,
}));
export const DOCTRINE = readAsset("templates/doctrine.md");
