import { getSystemErrorMap } from "node:util";

/** One line for the user: "permission denied", not "EACCES: permission denied, open '/…'". */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  const systemMessage = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return systemMessage ?? error.message.replace(/\s*\n[^]*/, "");
}
