import { danglingMembers } from "./dangling-members/checker";
import { errorStrings } from "./error-string/checker";
import { inferredModel } from "./inferred-model/checker";
import { lastError } from "./last-error/checker";
import { resources } from "./resources/checker";
import { savedState } from "./saved-state/checker";
import { openAtUnknownCheck, unknownChecks } from "./unknown-checks/checker";

/** The checkers of every execution, in the order in which they are called. A function's facts have their reports by these keys. */
export const CHECKERS = {
  inferredModel,
  nullStrings: errorStrings,
  lastError,
  resources,
  changes: savedState,
  danglingMembers,
  unknownChecks,
  openAtUnknownCheck,
};
