/** How likely a way out of a function is, by what must go wrong for it to be taken. */
import { failsSurvivably } from "../models/failures";
import { libraryFunction } from "../models/lookup";
import { isCheckName, isErrorHandlerName, isHarmlessLoggerName, isMildLoggerName } from "../models/naming";
import type { Exit } from "./exits";
import type { TraceEvent } from "./trace";

/**
 * Likeliest first. `survivable`: out of memory, bad input, a failed compilation. `deadContext`: a call fails that does
 * so only once the context is lost. `inLogger`: printing a message fails.
 */
export const LIKELIHOODS = ["usual", "survivable", "deadContext", "inLogger"] as const;
export type Likelihood = (typeof LIKELIHOODS)[number];

function isFailure({ kind }: TraceEvent): boolean {
  return kind === "fails" || kind === "throws" || kind === "mayLeave";
}

function onlyLogs({ name, inner }: TraceEvent): boolean {
  return inner !== undefined && isHarmlessLoggerName(name) && !isErrorHandlerName(name) && !isCheckName(name);
}

/** The chain of calls from the function down to what failed. A throw that follows a failure only passes it on. */
function causeOf(steps: readonly TraceEvent[]): TraceEvent[] {
  const cause = steps.findLast(({ kind }) => kind === "fails") ?? steps.find(isFailure);
  return cause ? [cause, ...causeOf(cause.inner ?? [])] : [];
}

export function likelihoodOf({ isError, steps }: Exit): Likelihood {
  const chain = causeOf(steps);
  if (chain.length === 0) return isError ? "survivable" : "usual";
  // A failure that is only logged is handled: what leaves is the logger's own exception.
  const thrower = steps.findLast(isFailure);
  const isFromMessage = thrower?.kind === "throws" && onlyLogs(thrower) && isMildLoggerName(thrower.name);
  if (isFromMessage || chain.some(onlyLogs)) return "inLogger";
  const root = chain.at(-1);
  const api = root?.kind === "fails" ? libraryFunction(root.name) : undefined;
  return !api || failsSurvivably(api) ? "survivable" : "deadContext";
}
