/** Finding a fault takes the hopeful view of code that is not resolved. Judging a fix takes the worst. */
import type { Call } from "../ir/cfg";
import type { SummaryProvider } from "./context";

export function atWorst(summaryProvider: SummaryProvider): SummaryProvider {
  return { ...summaryProvider, isWorstView: true };
}

/** Only a C library's function, a launch, a destructor and what is declared `noexcept` surely do not. */
export function mayThrowAtWorst({ callee, role }: Call): boolean {
  if (callee.kind === "api") return callee.api.acquires.some(({ call }) => call.isOperator);
  if (callee.kind === "borrower") return !callee.isLaunch;
  const isNoexcept =
    callee.kind === "project" &&
    callee.candidates.every(({ specifiers }) => specifiers.has("noexcept") && !specifiers.has("false"));
  return role !== "destructor" && !isNoexcept;
}
