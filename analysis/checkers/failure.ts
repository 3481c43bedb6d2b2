/** What follows if one particular call fails. Unlike the usual execution, this lets a release fail too. */
import { tooManyPaths } from "../base/unreadable";
import { assume } from "../engine/constraints";
import type { Checker } from "../engine/checker";
import type { SummaryProvider } from "../engine/context";
import { execute, type Execution, type Start } from "../engine/executor";
import { isErrorExit } from "../engine/exits";
import { evaluate, write } from "../engine/memory";
import type { State } from "../engine/state";
import { createContext } from "../engine/summarize";
import type { Outcome } from "../engine/summary-types";
import { conjure, UNKNOWN, variableLocation, ZERO } from "../engine/symbolic-values";
import type { Cfg, Node } from "../ir/cfg";
import type { CallNode } from "../ir/search";
import { isDeclaredToThrow } from "../models/naming";
import type { FunctionOutline } from "../syntax/outline-types";

/** `throws`, `ends` (the process) and `reports` (to the caller) hold on every path; all else `goesOn`. */
export type Consequence = "throws" | "ends" | "reports" | "goesOn";

type Status = "success" | "failure" | { readonly name: string };

/** Just after the call has returned success, any failure, or the failure of that name. */
export function afterCall(node: CallNode, status: Status): Start {
  return { node: node.next as Node, prepare: (state) => giveStatus(state, node, status) };
}

function giveStatus(state: State, node: CallNode, status: Status): void {
  const symbolic =
    status === "success"
      ? ZERO
      : status === "failure"
        ? conjure(node.index, "status", "status")
        : evaluate(state, { kind: "named", name: status.name });
  assume(state, symbolic, status !== "success");
  if (node.instruction.result) write(state, [variableLocation(node.instruction.result)], symbolic, node);
}

export function afterThrow({ instruction }: CallNode): Start {
  return { node: instruction.onThrow };
}

const THROWN: Outcome = {
  exit: "throw",
  cause: [],
  conditions: [],
  result: UNKNOWN,
  writes: [],
  effects: [],
  entries: [],
  isTeardown: false,
};

/** A fatal log message: its destructor never returns and is declared to throw, so it throws, whatever is unresolved. */
function seeingFatalMessages(summaryProvider: SummaryProvider): SummaryProvider {
  const isFatal = ({ name, specifiers }: FunctionOutline): boolean =>
    name.startsWith("~") && specifiers.has("noreturn") && isDeclaredToThrow(specifiers);
  const summary: SummaryProvider["summary"] = (outline) => {
    const known = summaryProvider.summary(outline);
    return known && isFatal(outline) ? { ...known, outcomes: [THROWN] } : known;
  };
  return { ...summaryProvider, summary };
}

function executeFrom(cfg: Cfg, summaryProvider: SummaryProvider, start: Start, watcher: Checker): Execution {
  // No acquisition is followed, which keeps the states few.
  return execute(createContext(cfg, seeingFatalMessages(summaryProvider), { focus: cfg.nodes[0], watcher }), start);
}

/** Undefined if the function has too many paths. */
export function nodesAfter(cfg: Cfg, summaryProvider: SummaryProvider, start: Start): Set<Node> | undefined {
  const visited = new Set<Node>();
  const watcher: Checker = { name: "nodes", preNode: (_, __, node) => visited.add(node) };
  return executeFrom(cfg, summaryProvider, start, watcher).isOutOfBudget ? undefined : visited;
}

/** As `nodesAfter`, for a rule, which must not give up in silence. Throws `Unreadable`. */
export function allNodesAfter(cfg: Cfg, summaryProvider: SummaryProvider, start: Start): Set<Node> {
  const nodes = nodesAfter(cfg, summaryProvider, start);
  if (!nodes) throw tooManyPaths();
  return nodes;
}

/** Throws `Unreadable`. */
export function consequenceOf(cfg: Cfg, summaryProvider: SummaryProvider, start: Start): Consequence {
  const found = new Set<Consequence>();
  const { endings, isOutOfBudget } = executeFrom(cfg, summaryProvider, start, {
    name: "consequence",
    // That such a check ends the process is only a guess.
    unknownCheck: () => found.add("goesOn"),
    // An execution that is watched reads every callee, and any of them may be the one that throws.
    preNode: () => undefined,
  });
  for (const { state, by } of endings)
    found.add(by === "throw" ? "throws" : state.result && isErrorExit(cfg, state) ? "reports" : "goesOn");
  if (found.has("goesOn")) return "goesOn";
  if (isOutOfBudget) throw tooManyPaths();
  return found.has("reports") ? "reports" : found.has("throws") ? "throws" : "ends";
}
