/** A failure that the user can act on. It is printed as it is, without a stack, and exits 1. */
export class Failure extends Error {}

/** Wrong usage of a command. It exits 2. */
export class UsageError extends Failure {}

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** In plain words, for the errors that mean that a disk takes no writes. */
export function diskTrouble(error: unknown): string | undefined {
  const code = errorCode(error);
  if (code === "ENOSPC" || code === "EDQUOT") return "the disk is full";
  return code === "EROFS" ? "the disk is read-only" : undefined;
}

export function startFailure(argv: readonly string[], error: unknown): Failure {
  const cause = errorCode(error) === "ENOENT" ? "it was not found" : errorMessage(error);
  return new Failure(`Could not start ${argv[0]}: ${cause}.`, { cause: error });
}
