import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./compile.ts";
import { referenceFiles } from "./reference.ts";

const files = await referenceFiles((path) => readFileSync(join(CHECKOUT, path), "utf8"));
for (const [path, content] of Object.entries(files)) writeFileSync(join(CHECKOUT, path), content);
