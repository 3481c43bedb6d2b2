import { describeError, FileMistake } from "../errors";
import { printable } from "../wording";
import { displayPath } from "./locations";

/** One line on why a run could not go on. */
export function printFailure(error: unknown): void {
  console.error(
    `error: ${printable(error instanceof FileMistake ? error.describe(displayPath) : describeError(error))}`,
  );
}
