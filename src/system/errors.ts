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
