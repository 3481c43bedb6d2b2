/** What follows if one particular call fails. Unlike the usual walk, this lets a release fail too. */
import type { Graph, Node } from "../flow/graph";
import type { CallNode } from "../flow/search";
import type { FunctionOutline } from "../syntax/outline-types";
import { tooManyPaths } from "../syntax/unreadable";
import type { Knowledge, Observer } from "./context";
import { isErrorExit } from "./exits";
import { assume } from "./facts";
import { evaluate, write } from "./memory";
import { State } from "./state";
import type { Outcome } from "./summary-types";
import { fresh, UNKNOWN, variableLocation, ZERO } from "./terms";
import { BudgetExceeded, createContext, walk, type Start } from "./walker";

/** `throws`, `ends` (the process) and `reports` (to the caller) hold on every path; all else `goesOn`. */
export type Consequence = "throws" | "ends" | "reports" | "goesOn";

/** Just after the call has returned success, any failure, or the failure of that name. */
export function afterCall(node: CallNode, status: "success" | "failure" | { readonly name: string }): Start {
  const state = new State();
  const term =
    status === "success"
      ? ZERO
      : status === "failure"
        ? fresh(node.index, "status", "status")
        : evaluate(state, { kind: "named", name: status.name });
  assume(state, term, status !== "success");
  if (node.instruction.result) write(state, [variableLocation(node.instruction.result)], term, node);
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
  gifts: [],
  changes: [],
  isTeardown: false,
};

/** A fatal log message: its destructor never returns and is declared to throw, so it throws, whatever is out of sight. */
function seeingFatalMessages(knowledge: Knowledge): Knowledge {
  const isFatal = ({ name, specifiers }: FunctionOutline): boolean =>
    name.startsWith("~") &&
    specifiers.has("noreturn") &&
    [...specifiers].some((word) => /^false$|(?<!NO_?)THROW/.test(word));
  const summary: Knowledge["summary"] = (outline) => {
    const known = knowledge.summary(outline);
    return known && isFatal(outline) ? { ...known, outcomes: [THROWN] } : known;
  };
  return { ...knowledge, summary };
}

/** False if the function has too many paths. */
function walkFrom(graph: Graph, knowledge: Knowledge, start: Start, watch: Partial<Observer>): boolean {
  try {
    // No acquisition is followed, which keeps the states few.
    const options = { forSummary: false, focus: graph.nodes[0] };
    walk(createContext(graph, seeingFatalMessages(knowledge), { exit: () => undefined, ...watch }, options), start);
    return true;
  } catch (error) {
    if (error instanceof BudgetExceeded) return false;
    throw error;
  }
}

/** Undefined if the function has too many paths. */
export function nodesAfter(graph: Graph, knowledge: Knowledge, start: Start): Set<Node> | undefined {
  const visited = new Set<Node>();
  return walkFrom(graph, knowledge, start, { visit: (node) => visited.add(node) }) ? visited : undefined;
}

/** As `nodesAfter`, for a rule, which must not give up in silence. Throws `Unreadable`. */
export function allNodesAfter(graph: Graph, knowledge: Knowledge, start: Start): Set<Node> {
  const nodes = nodesAfter(graph, knowledge, start);
  if (!nodes) throw tooManyPaths();
  return nodes;
}

/** Throws `Unreadable`. */
export function consequenceOf(graph: Graph, knowledge: Knowledge, start: Start): Consequence {
  const endings = new Set<Consequence>();
  const isWhole = walkFrom(graph, knowledge, start, {
    exit: (state, by) =>
      endings.add(by === "throw" ? "throws" : state.result && isErrorExit(graph, state) ? "reports" : "goesOn"),
    // That such a check ends the process is only a guess.
    unknownCheck: () => endings.add("goesOn"),
    // A walk that is watched reads every callee, and any of them may be the one that throws.
    visit: () => undefined,
  });
  if (endings.has("goesOn")) return "goesOn";
  if (!isWhole) throw tooManyPaths();
  return endings.has("reports") ? "reports" : endings.has("throws") ? "throws" : "ends";
}
