/** Most functions only use what others have made, and need no walk. */
import { changesSetting, isHostLibrary, savesSetting } from "../catalog/lookup";
import type { StateKind } from "../catalog/types";
import { flatMap } from "../collections";
import type { Call, Graph, Node } from "../flow/graph";
import { isMain } from "../flow/main";
import { rootPlace, withLambdas } from "../flow/search";
import { baseName } from "../syntax/declarators";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Knowledge, Lessons, Prospects } from "./context";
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
  if (inner.some((call) => triage.startsSomething(call, true))) return true;
  // A lambda may be called more than once.
  return !isMain(graph) && triage.mayUndo([...own, ...inner, ...inner]);
}

function callsIn({ nodes }: Graph): Call[] {
  return flatMap(nodes, ({ instruction }) => (instruction.kind === "call" ? instruction : []));
}

function assignsToGlobal({ instruction }: Node): boolean {
  return instruction.kind === "assign" && rootPlace(instruction.target)?.kind === "global";
}

function returnsStatus({ callee }: Call): boolean {
  const candidates = callee.kind === "project" ? callee.candidates : [];
  return candidates.some(({ returnType }) => /err|status|result/i.test(baseName(returnType)));
}

function holdsSaved(term: Term): boolean {
  return pointersIn(term).some((member) => member.kind === "fresh" && member.setting !== undefined);
}

class Triage {
  /**
   * Host memory counts beside CUDA calls, and in a global, where it may be an object that owns something of CUDA's. A
   * wrapper that gives something of CUDA's starts a walk by itself.
   */
  private readonly tracksHost: boolean;
  private readonly isConstructor: boolean;
  private readonly hasLessons: boolean;
  private readonly mayMeetStatus: boolean;

  constructor(
    graph: Graph,
    private readonly knowledge: Knowledge,
    lessons: Lessons | undefined,
  ) {
    const usesCuda = callsCuda(graph);
    this.tracksHost = usesCuda || graph.nodes.some(assignsToGlobal);
    this.isConstructor = graph.role === "constructor";
    this.hasLessons = lessons !== undefined && lessons.resources.size + lessons.settings.size > 0;
    this.mayMeetStatus = usesCuda || callsIn(graph).some(returnsStatus);
  }

  /** It acquires, may give a null string, or is a check to be told of. */
  startsSomething({ callee }: Call, isInLambda: boolean): boolean {
    if (callee.kind === "unknown") return (callee.isCheck === true && this.mayMeetStatus) || this.hasLessons;
    if (callee.kind === "project") {
      const counts = ({ resource }: Prospects): boolean =>
        resource === "caller" || (resource === "receiver" && (isInLambda || this.isConstructor));
      if (!this.may(callee.candidates, counts)) return false;
      const gives = ({ gifts }: Outcome): boolean => gifts.some(({ isInReceiver }) => isInLambda || !isInReceiver);
      return this.isConstructor || this.outcomesOf(callee.candidates).some(gives);
    }
    if (callee.kind !== "api") return false;
    const { acquires, library, errorString } = callee.api;
    return (acquires.length > 0 && (this.tracksHost || !isHostLibrary(library))) || errorString !== undefined;
  }

  /** A change of state is a fault only where it is also undone: by a second call, or by the class's destructor. */
  mayUndo(calls: readonly Call[]): boolean {
    if (calls.some((call) => this.changes(call, "bracket"))) return true;
    const needed = this.isConstructor ? 1 : 2;
    // Summaries come last, as much code selects a device somewhere below, and little saves one.
    const suspects = calls.filter((call) => this.mayChange(call, "setting"));
    return (
      suspects.length >= needed &&
      calls.some((call) => this.saves(call)) &&
      suspects.filter((call) => this.changes(call, "setting")).length >= needed
    );
  }

  private mayChange({ callee }: Call, shape: StateKind["shape"]): boolean {
    if (callee.kind === "project")
      return this.may(callee.candidates, (may) => (shape === "setting" ? may.changesSetting : may.changesBracket));
    if (callee.kind !== "api") return false;
    return shape === "setting" ? changesSetting(callee.api) : callee.api.bracket !== undefined;
  }

  private changes(call: Call, shape: StateKind["shape"]): boolean {
    const { callee } = call;
    const tells = ({ changes }: Outcome): boolean => changes.some(({ kind }) => kind.shape === shape);
    return this.mayChange(call, shape) && (callee.kind !== "project" || this.outcomesOf(callee.candidates).some(tells));
  }

  private saves({ callee }: Call): boolean {
    if (callee.kind === "api") return savesSetting(callee.api);
    const maySave = (outline: FunctionOutline): boolean =>
      this.knowledge.hints(outline).saves && this.knowledge.prospects(outline).saved !== "none";
    const tellsSaved = ({ result, writes }: Outcome): boolean =>
      holdsSaved(result) || writes.some(({ value }) => holdsSaved(value));
    return callee.kind === "project" && this.outcomesOf(callee.candidates.filter(maySave)).some(tellsSaved);
  }

  private may(candidates: readonly FunctionOutline[], test: (prospects: Prospects) => boolean): boolean {
    const mayOpen = (outline: FunctionOutline): boolean => {
      const { opens, allocates } = this.knowledge.hints(outline);
      return opens || (allocates && this.tracksHost);
    };
    return candidates.some(mayOpen) && candidates.some((outline) => test(this.knowledge.prospects(outline)));
  }

  private outcomesOf(candidates: readonly FunctionOutline[]): Outcome[] {
    return flatMap(candidates, (outline) => this.knowledge.summary(outline)?.outcomes ?? []);
  }
}
