/** Most functions only use what others have made, and need no execution. */
import { flatMap } from "../base/collections";
import type { InferredModel, Prospects, SummaryProvider } from "../engine/context";
import type { Outcome } from "../engine/summary-types";
import { pointersIn, type SymbolicValue } from "../engine/symbolic-values";
import type { Call, Cfg, Node } from "../ir/cfg";
import { isMain } from "../ir/main";
import { rootPlace, withLambdas } from "../ir/search";
import { changesSetting, isHostLibrary, savesSetting } from "../models/lookup";
import type { StateKind } from "../models/types";
import { baseName } from "../syntax/declarators";
import type { FunctionOutline } from "../syntax/outline-types";

export function callsCuda({ nodes, lambdas }: Cfg): boolean {
  const isCuda = ({ instruction }: Node): boolean => {
    if (instruction.kind !== "call") return false;
    const { callee } = instruction;
    return callee.kind === "api"
      ? !isHostLibrary(callee.api.library)
      : callee.kind === "borrower" && callee.isLaunch === true;
  };
  return nodes.some(isCuda) || lambdas.some(callsCuda);
}

export function hasSomethingToFollow(
  cfg: Cfg,
  summaryProvider: SummaryProvider,
  inferredModel: InferredModel | undefined,
): boolean {
  const triage = new Triage(cfg, summaryProvider, inferredModel);
  const own = callsIn(cfg);
  if (own.some((call) => triage.startsSomething(call, false))) return true;
  const callsLambdas = own.some(({ callee }) => callee.kind === "value");
  const inner = callsLambdas ? flatMap(flatMap(cfg.lambdas, withLambdas), callsIn) : [];
  if (inner.some((call) => triage.startsSomething(call, true))) return true;
  // A lambda may be called more than once.
  return !isMain(cfg) && triage.mayUndo([...own, ...inner, ...inner]);
}

function callsIn({ nodes }: Cfg): Call[] {
  return flatMap(nodes, ({ instruction }) => (instruction.kind === "call" ? instruction : []));
}

function assignsToGlobal({ instruction }: Node): boolean {
  return instruction.kind === "assign" && rootPlace(instruction.target)?.kind === "global";
}

function returnsStatus({ callee }: Call): boolean {
  const candidates = callee.kind === "project" ? callee.candidates : [];
  return candidates.some(({ returnType }) => /err|status|result/i.test(baseName(returnType)));
}

function holdsSaved(symbolic: SymbolicValue): boolean {
  return pointersIn(symbolic).some((member) => member.kind === "conjured" && member.setting !== undefined);
}

class Triage {
  /**
   * Host memory counts beside CUDA calls, and in a global, where it may be an object that owns something of CUDA's. A
   * wrapper that gives something of CUDA's starts an execution by itself.
   */
  private readonly tracksHost: boolean;
  private readonly isConstructor: boolean;
  private readonly hasInferredModel: boolean;
  private readonly mayMeetStatus: boolean;

  constructor(
    cfg: Cfg,
    private readonly summaryProvider: SummaryProvider,
    inferredModel: InferredModel | undefined,
  ) {
    const usesCuda = callsCuda(cfg);
    this.tracksHost = usesCuda || cfg.nodes.some(assignsToGlobal);
    this.isConstructor = cfg.role === "constructor";
    this.hasInferredModel =
      inferredModel !== undefined && inferredModel.resources.size + inferredModel.settings.size > 0;
    this.mayMeetStatus = usesCuda || callsIn(cfg).some(returnsStatus);
  }

  /** It acquires, may give a null string, or is a check to be told of. */
  startsSomething({ callee }: Call, isInLambda: boolean): boolean {
    if (callee.kind === "unknown") return (callee.isCheck === true && this.mayMeetStatus) || this.hasInferredModel;
    if (callee.kind === "project") {
      const counts = ({ resource }: Prospects): boolean =>
        resource === "caller" || (resource === "receiver" && (isInLambda || this.isConstructor));
      if (!this.may(callee.candidates, counts)) return false;
      const gives = ({ returnedResources }: Outcome): boolean =>
        returnedResources.some(({ isInReceiver }) => isInLambda || !isInReceiver);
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
      this.summaryProvider.hints(outline).saves && this.summaryProvider.prospects(outline).saved !== "none";
    const tellsSaved = ({ result, writes }: Outcome): boolean =>
      holdsSaved(result) || writes.some(({ value }) => holdsSaved(value));
    return callee.kind === "project" && this.outcomesOf(callee.candidates.filter(maySave)).some(tellsSaved);
  }

  private may(candidates: readonly FunctionOutline[], test: (prospects: Prospects) => boolean): boolean {
    const mayOpen = (outline: FunctionOutline): boolean => {
      const { opens, allocates } = this.summaryProvider.hints(outline);
      return opens || (allocates && this.tracksHost);
    };
    return candidates.some(mayOpen) && candidates.some((outline) => test(this.summaryProvider.prospects(outline)));
  }

  private outcomesOf(candidates: readonly FunctionOutline[]): Outcome[] {
    return flatMap(candidates, (outline) => this.summaryProvider.summary(outline)?.outcomes ?? []);
  }
}
