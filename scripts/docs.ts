import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./compile.ts";
import { programNameFiles } from "./program-names.ts";
import { referenceFiles } from "./reference.ts";

const pages = await referenceFiles((path) => readFileSync(join(CHECKOUT, path), "utf8"));
const files = { ...pages, ...(await programNameFiles()) };
for (const [path, content] of Object.entries(files)) {
  // A source file with a new time would make the tests build the binary again.
  if (readFileSync(join(CHECKOUT, path), "utf8") !== content) writeFileSync(join(CHECKOUT, path), content);
}
