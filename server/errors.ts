import { getSystemErrorMap } from "node:util";

/** One line for the user: "permission denied", not "EACCES: permission denied, open '/…'". */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { errno } = error as NodeJS.ErrnoException;
  const systemMessage = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  return systemMessage ?? error.message.replace(/\s*\n[^]*/, "");
}

/** A fault in a configuration or baseline file. */
export class FileMistake extends Error {
  constructor(
    readonly path: string,
    readonly reason: string,
    /** Counted from 1. Without it, the fault is of the whole file. */
    readonly place?: { readonly line: number; readonly column: number },
  ) {
    super(reason);
  }

  describe(showPath: (path: string) => string = String): string {
    const place = this.place ? `:${this.place.line}:${this.place.column}` : "";
    return `${showPath(this.path)}${place}: ${this.reason}`;
  }
}
