/** What follows if one particular call fails. Unlike the usual execution, this lets a release fail too. */
import { tooManyPaths } from "../base/unreadable";
import { assume } from "../engine/constraints";
import type { Observer, SummaryProvider } from "../engine/context";
import { BudgetExceeded, execute, type Start } from "../engine/executor";
import { isErrorExit } from "../engine/exits";
import { evaluate, write } from "../engine/memory";
import { State } from "../engine/state";
import { createContext } from "../engine/summarize";
import type { Outcome } from "../engine/summary-types";
import { conjure, UNKNOWN, variableLocation, ZERO } from "../engine/symbolic-values";
import type { Cfg, Node } from "../ir/cfg";
import type { CallNode } from "../ir/search";
import type { FunctionOutline } from "../syntax/outline-types";

/** `throws`, `ends` (the process) and `reports` (to the caller) hold on every path; all else `goesOn`. */
export type Consequence = "throws" | "ends" | "reports" | "goesOn";

/** Just after the call has returned success, any failure, or the failure of that name. */
export function afterCall(node: CallNode, status: "success" | "failure" | { readonly name: string }): Start {
  const state = new State();
  const symbolic =
    status === "success"
      ? ZERO
      : status === "failure"
        ? conjure(node.index, "status", "status")
        : evaluate(state, { kind: "named", name: status.name });
  assume(state, symbolic, status !== "success");
  if (node.instruction.result) write(state, [variableLocation(node.instruction.result)], symbolic, node);
  return { node: node.next as Node, state };
}

export function afterThrow({ instruction }: CallNode): Start {
  return { node: instruction.onThrow, state: new State() };
}

const THROWN: Outcome = {
  exit: "throw",
  cause: [],
  conditions: [],
  result: UNKNOWN,
  writes: [],
  effects: [],
  returnedResources: [],
  changes: [],
  isTeardown: false,
};

/** A fatal log message: its destructor never returns and is declared to throw, so it throws, whatever is unresolved. */
function seeingFatalMessages(summaryProvider: SummaryProvider): SummaryProvider {
  const isFatal = ({ name, specifiers }: FunctionOutline): boolean =>
    name.startsWith("~") &&
    specifiers.has("noreturn") &&
    [...specifiers].some((word) => /^false$|(?<!NO_?)THROW/.test(word));
  const summary: SummaryProvider["summary"] = (outline) => {
    const known = summaryProvider.summary(outline);
    return known && isFatal(outline) ? { ...known, outcomes: [THROWN] } : known;
  };
  return { ...summaryProvider, summary };
}

/** False if the function has too many paths. */
function executeFrom(cfg: Cfg, summaryProvider: SummaryProvider, start: Start, watch: Partial<Observer>): boolean {
  try {
    // No acquisition is followed, which keeps the states few.
    const options = { forSummary: false, focus: cfg.nodes[0] };
    execute(
      createContext(cfg, seeingFatalMessages(summaryProvider), { exit: () => undefined, ...watch }, options),
      start,
    );
    return true;
  } catch (error) {
    if (error instanceof BudgetExceeded) return false;
    throw error;
  }
}

/** Undefined if the function has too many paths. */
export function nodesAfter(cfg: Cfg, summaryProvider: SummaryProvider, start: Start): Set<Node> | undefined {
  const visited = new Set<Node>();
  return executeFrom(cfg, summaryProvider, start, { visit: (node) => visited.add(node) }) ? visited : undefined;
}

/** As `nodesAfter`, for a rule, which must not give up in silence. Throws `Unreadable`. */
export function allNodesAfter(cfg: Cfg, summaryProvider: SummaryProvider, start: Start): Set<Node> {
  const nodes = nodesAfter(cfg, summaryProvider, start);
  if (!nodes) throw tooManyPaths();
  return nodes;
}

/** Throws `Unreadable`. */
export function consequenceOf(cfg: Cfg, summaryProvider: SummaryProvider, start: Start): Consequence {
  const endings = new Set<Consequence>();
  const isWhole = executeFrom(cfg, summaryProvider, start, {
    exit: (state, by) =>
      endings.add(by === "throw" ? "throws" : state.result && isErrorExit(cfg, state) ? "reports" : "goesOn"),
    // That such a check ends the process is only a guess.
    unknownCheck: () => endings.add("goesOn"),
    // An execution that is watched reads every callee, and any of them may be the one that throws.
    visit: () => undefined,
  });
  if (endings.has("goesOn")) return "goesOn";
  if (!isWhole) throw tooManyPaths();
  return endings.has("reports") ? "reports" : endings.has("throws") ? "throws" : "ends";
}
