/** Walks a function for its own sake, and gathers what its exits show. */
import { isHostLibrary, isHostMemory } from "../catalog/lookup";
import type { Graph, Node } from "../flow/graph";
import { Unreadable } from "../syntax/unreadable";
import { ChangeLedger } from "./change-ledger";
import type { Knowledge, Lessons, Observer } from "./context";
import { isErrorExit } from "./exits";
import type { FunctionFacts, NullStringUse } from "./function-facts";
import { ResourceLedger } from "./resource-ledger";
import type { State } from "./state";
import type { Summary } from "./summary-types";
import { BudgetExceeded, createContext, walk } from "./walker";

export interface ClassKnowledge {
  readonly lessons: Lessons;
  readonly destructor: Summary | undefined;
}

/** Too many acquisitions to follow each on its own in the time that an editor has. */
const MAX_FOCUSED_WALKS = 150;

export function callsCuda({ nodes, lambdas }: Graph): boolean {
  const isCuda = ({ instruction }: Node): boolean => {
    if (instruction.kind !== "call") return false;
    const { callee } = instruction;
    return callee.kind === "api"
      ? !isHostLibrary(callee.api.library)
      : callee.kind === "borrower" && callee.isLaunch === true;
  };
  return nodes.some(isCuda) || lambdas.some(callsCuda);
}

/** `ofClass` is given for a constructor. Throws `Unreadable` if the function has too many paths. */
export function examine(graph: Graph, knowledge: Knowledge, ofClass?: ClassKnowledge): FunctionFacts {
  const lessons = ofClass?.lessons;
  const nullStrings: NullStringUse[] = [];
  const unknownChecks = new Set<Node>();
  const attempt = (
    focus: Node | undefined,
    visit?: Observer["visit"],
  ): Pick<FunctionFacts, "resources" | "changes"> | undefined => {
    const [resources, changes] = [new ResourceLedger(), new ChangeLedger(ofClass)];
    const observer: Observer = {
      visit,
      exit: (state, by) => {
        const isError = by === "throw" || isErrorExit(graph, state);
        resources.exit(context, state, by, isError);
        changes.exit(state, by, isError);
      },
      nullStringUsed: (lookup, use, argument) => nullStrings.push({ lookup, use, argument }),
      unknownCheck: (node) => unknownChecks.add(node),
    };
    const context = createContext(graph, knowledge, observer, { forSummary: false, focus, lessons });
    try {
      walk(context);
    } catch (error) {
      if (error instanceof BudgetExceeded) return undefined;
      throw error;
    }
    return { resources: resources.facts(context), changes: changes.facts() };
  };

  let found = attempt(undefined);
  if (!found) {
    // Independent acquisitions multiply the states; one at a time, they only add up.
    const acquiring = graph.nodes.filter((node) => mayAcquire(node, knowledge));
    const base = acquiring.length <= MAX_FOCUSED_WALKS ? attempt(graph.nodes[0]) : undefined;
    const parts = base ? acquiring.map((node) => attempt(node)) : [];
    if (!base || parts.includes(undefined)) throw new Unreadable("it has too many paths");
    found = { changes: base.changes, resources: parts.flatMap((part) => part?.resources ?? []) };
  }
  return {
    graph,
    ...found,
    usesCuda:
      callsCuda(graph) ||
      found.resources.some(({ acquired }) => !isHostMemory(acquired.kind) && acquired.through !== "learnt"),
    nullStrings: [...nullStrings],
    unknownChecks: [...unknownChecks],
    statesAround: (focus) => {
      const states = new Map<Node, State[]>();
      const keep = (node: Node, state: State): void => {
        if (!states.get(node)?.push(state.clone())) states.set(node, [state.clone()]);
      };
      return attempt(focus, keep) && states;
    },
  };
}

function mayAcquire({ instruction }: Node, knowledge: Knowledge): boolean {
  if (instruction.kind !== "call") return false;
  const { callee } = instruction;
  if (callee.kind !== "project") return callee.kind === "api" && callee.api.acquires.length > 0;
  return callee.candidates.some((outline) =>
    knowledge.summary(outline)?.outcomes.some(({ gifts }) => gifts.length > 0),
  );
}
