/** Most functions only use what others have made, and need no walk. */
import { isHostLibrary } from "../catalog/lookup";
import type { StateKind } from "../catalog/types";
import { flatMap } from "../collections";
import type { Call, Graph, Node } from "../flow/graph";
import { withLambdas } from "../flow/search";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Knowledge, Lessons } from "./context";
import type { Outcome } from "./summary-types";
import { pointersIn, type Term } from "./terms";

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

export function hasSomethingToFollow(graph: Graph, knowledge: Knowledge, lessons: Lessons | undefined): boolean {
  const triage = new Triage(graph, knowledge, lessons);
  const own = callsIn(graph);
  if (own.some((call) => triage.startsSomething(call, false))) return true;
  const callsLambdas = own.some(({ callee }) => callee.kind === "value");
  const inner = callsLambdas ? flatMap(flatMap(graph.lambdas, withLambdas), callsIn) : [];
  // A lambda may be called more than once.
  return inner.some((call) => triage.startsSomething(call, true)) || triage.mayUndo([...own, ...inner, ...inner]);
}

function callsIn({ nodes }: Graph): Call[] {
  return flatMap(nodes, ({ instruction }) => (instruction.kind === "call" ? instruction : []));
}

function holdsSaved(term: Term): boolean {
  return pointersIn(term).some((member) => member.kind === "fresh" && member.setting !== undefined);
}

class Triage {
  /** An object on the heap counts where it may own something of CUDA's. */
  private readonly tracksHost: boolean;
  private readonly isConstructor: boolean;

  constructor(
    graph: Graph,
    private readonly knowledge: Knowledge,
    private readonly lessons: Lessons | undefined,
  ) {
    const opens = ({ callee }: Call): boolean =>
      callee.kind === "project" && callee.candidates.some((outline) => knowledge.hints(outline).opens);
    this.tracksHost = callsCuda(graph) || callsIn(graph).some(opens);
    this.isConstructor = graph.role === "constructor";
  }

  /** It acquires, may give a null string, or is a check to be told of. */
  startsSomething({ callee }: Call, isInLambda: boolean): boolean {
    if (callee.kind === "unknown") return callee.isCheck === true || this.lessons !== undefined;
    if (callee.kind === "project") {
      if (!this.mayOpen(callee.candidates)) return false;
      const gives = ({ gifts }: Outcome): boolean => gifts.some(({ isInReceiver }) => isInLambda || !isInReceiver);
      return this.isConstructor || this.outcomesOf(callee.candidates).some(gives);
    }
    if (callee.kind !== "api") return false;
    const { acquires, library, errorString } = callee.api;
    return (acquires.length > 0 && (this.tracksHost || !isHostLibrary(library))) || errorString !== undefined;
  }

  /** A change of state is a fault only where it is also undone: by a second call, or by the class's destructor. */
  mayUndo(calls: readonly Call[]): boolean {
    const changing = calls.filter((call) => this.changedBy(call).length > 0);
    if (changing.length === 0) return false;
    if (this.isConstructor || changing.some((call) => this.changedBy(call).some(({ shape }) => shape !== "setting")))
      return true;
    return changing.length > 1 && calls.some((call) => this.saves(call));
  }

  private changedBy({ callee }: Call): readonly StateKind[] {
    if (callee.kind === "project" && this.mayOpen(callee.candidates))
      return flatMap(this.outcomesOf(callee.candidates), ({ changes }) => changes.map(({ kind }) => kind));
    if (callee.kind !== "api") return [];
    const { setting, bracket } = callee.api;
    return bracket ? [bracket.kind] : setting && setting.role !== "get" ? [setting.kind] : [];
  }

  private saves({ callee }: Call): boolean {
    if (callee.kind === "api") return callee.api.setting !== undefined && callee.api.setting.role !== "set";
    const tellsSaved = ({ result, writes }: Outcome): boolean =>
      holdsSaved(result) || writes.some(({ value }) => holdsSaved(value));
    return callee.kind === "project" && this.outcomesOf(callee.candidates).some(tellsSaved);
  }

  private mayOpen(candidates: readonly FunctionOutline[]): boolean {
    return candidates.some((outline) => {
      const { opens, allocates } = this.knowledge.hints(outline);
      return opens || (allocates && this.tracksHost);
    });
  }

  private outcomesOf(candidates: readonly FunctionOutline[]): Outcome[] {
    return flatMap(candidates, (outline) => this.knowledge.summary(outline)?.outcomes ?? []);
  }
}
