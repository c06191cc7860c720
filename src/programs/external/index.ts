import type { Program } from "../effect.ts";
import { cloudPrograms } from "./cloud.ts";
import { databasePrograms } from "./databases.ts";
import { diskPrograms } from "./disks.ts";
import { infrastructurePrograms } from "./infrastructure.ts";
import { machinePrograms } from "./machine.ts";
import { migrationPrograms } from "./migrations.ts";
import { permissionPrograms } from "./permissions.ts";
import { syncPrograms } from "./syncs.ts";

/** Programs whose harm lies outside the working tree, in every dialect. */
export const outwardPrograms: readonly Program[] = [
  ...diskPrograms,
  ...machinePrograms,
  ...permissionPrograms,
  ...databasePrograms,
  ...migrationPrograms,
  ...infrastructurePrograms,
  ...cloudPrograms,
  ...syncPrograms,
];
