/** What a Python function owes, a release or a restore, and where on its paths it does so. */
import {
  changesOn,
  isCapturing,
  pointersIn,
  resourceAt,
  resourcesIn,
  Survivors,
  type Acquired,
  type Change,
  type ChangeFacts,
  type Exit,
  type Location,
  type Lost,
  type Move,
  type PythonContext,
  type Resource,
  type ResourceFacts,
  type State,
} from "../../analysis/api/database";
import { apiOf, isCall, type Node } from "../../analysis/api/ir";
import { isContext } from "../../analysis/api/models";
import {
  argumentsOf,
  fieldsOf,
  graphDestroyerFor,
  lastName,
  spelling,
  subjectPosition,
  targetsIn,
} from "../../analysis/api/python";
import { ancestorsOf, descendantsOf, encloses, fieldOf, type SyntaxNode } from "../../analysis/api/syntax";
import { settlingMoves, type Obligation } from "../obligations/obligation";
import { refuse } from "../refusal";
import { spellFunction, spellRelease, type Spelled } from "./release-call";
import { following, statementOf, statementsAround } from "./statements";

export interface PythonObligation extends Obligation {
  /** The calls that incur it: one, or one in each branch of an `if`. */
  readonly nodes: readonly Node[];
  readonly statement: SyntaxNode;
  /** The variable or attribute that holds the handle; empty for a state. */
  readonly holder: string;
  /** The statement after which the holder has it. */
  readonly namedIn: SyntaxNode;
  /** What a title calls it. */
  readonly noun: string;
  readonly losses: readonly Exit[];
  /** Some ordinary way out leaves it owed, and rightly. */
  readonly outlivesOnPurpose: boolean;
  /** No path discharges it, or an ordinary one forgets to. */
  readonly isForgotten: boolean;
  /** Its use is implicit in every later CUDA call. */
  readonly isAmbient: boolean;
  /** Whether the call discharges this obligation, and no other. */
  isDischargedBy(node: Node): boolean;
  /** An unchecked call that discharges it. */
  discharge(): Spelled;
}

function movesAround({ facts }: PythonContext, nodes: readonly Node[]): Move[] {
  return nodes.flatMap((node) => facts.movesAround(node) ?? refuse("it has too many paths"));
}

/** Whether some `return` leaves it owed with nothing having failed, and is not blamed for that. */
function leavesOnPurpose(moves: readonly Move[], isOwed: Obligation["isOwed"], losses: readonly Exit[]): boolean {
  const isBlamed = (node: Node): boolean =>
    losses.some(
      ({ steps }) => steps.at(-1)?.node === node && steps.every(({ kind }) => kind !== "fails" && kind !== "throws"),
    );
  return moves.some(
    ({ from, after }) => from.instruction.kind === "return" && isOwed(after) && !after.hasFailed && !isBlamed(from),
  );
}

/** The `if` statement, where each of its branches acquires the same variable, and those acquisitions. */
function alternativesOf(
  { facts }: PythonContext,
  resource: ResourceFacts,
): { statement: SyntaxNode; all: ResourceFacts[] } {
  const { node, symbol, kind } = resource.acquired;
  const [own = refuse("it is in no statement"), outer] = statementsAround(node.syntax);
  const clauses = outer?.type === "if_statement" ? [outer, ...fieldsOf(outer, "alternative")] : [];
  const all = clauses.flatMap(
    (clause) =>
      facts.resources.find(
        ({ acquired }) =>
          acquired.symbol === symbol &&
          acquired.kind === kind &&
          statementOf(acquired.node.syntax).parent === (fieldOf(clause, "consequence") ?? fieldOf(clause, "body")),
      ) ?? [],
  );
  const isWhole =
    outer && clauses.at(-1)?.type === "else_clause" && all.length === clauses.length && all.includes(resource);
  return isWhole ? { statement: outer, all } : { statement: own, all: [resource] };
}

function subjectOf({ cfg }: PythonContext, { node, call, through }: Acquired): string {
  const at = subjectPosition(call, cfg.notes.bound.get(node));
  const subject = through === "api" && !cfg.notes.inlined.has(node) ? argumentsOf(node.syntax)[at] : undefined;
  return subject && /^(?:identifier|attribute|integer)$/.test(subject.type)
    ? spelling(cfg.syntax, subject)
    : refuse("it has no name");
}

/** The target that first takes the handle: in the call's own statement, or where the result tuple is taken apart. */
function targetOf({ cfg }: PythonContext, { node, symbol, call }: Acquired): SyntaxNode | undefined {
  const statement = statementOf(node.syntax);
  if (cfg.notes.bound.get(node)?.module.convention === "c") {
    const [referent] = cfg.notes.inlined.has(node) ? [] : argumentsOf(argumentsOf(node.syntax)[call.argument ?? 0]);
    return referent && /^[\w.]+$/.test(spelling(cfg.syntax, referent)) ? referent : refuse("it has no name");
  }
  const target = [statement, ...following(statement)]
    .flatMap(({ children: [written] }) => (written?.type === "assignment" ? targetsIn(fieldOf(written, "left")) : []))
    .find((one) => lastName(cfg.syntax, one) === symbol);
  return target && /^[\w.]+$/.test(spelling(cfg.syntax, target)) ? target : undefined;
}

/** Whether its name stands for the handle, and not for a list of it or for a kernel that lives in it. */
function holdsItself(moves: readonly Move[], { id, symbol }: Acquired): boolean {
  const nameOf = (location: Location): string | undefined => {
    if (location.kind === "variable")
      return location.variable.role === "temporary" ? undefined : location.variable.name;
    return location.kind === "pointee" ? undefined : location.name;
  };
  return moves.some(({ after }) =>
    [...after.bindings.values()].some(
      ({ location, value }) => nameOf(location) === symbol && resourceAt(after, value)?.acquired.id === id,
    ),
  );
}

/** It is in a list that a loop in a `finally` block releases. */
function isPutInProtectedList({ settledAt }: ResourceFacts, { inElement }: Resource): boolean {
  const isProtected = ({ syntax }: Node): boolean =>
    ancestorsOf(syntax).some(({ type }) => type === "finally_clause") &&
    statementsAround(syntax).some(({ type }) => /^(?:for|while)_/.test(type));
  return inElement === true && [...settledAt].some(isProtected);
}

/** Whether a copy that nothing waits for may still use it, or a capture forbids the release. */
function isBusy({ cfg }: PythonContext, { acquired }: ResourceFacts, moves: readonly Move[]): boolean {
  const isHost = acquired.kind.space === "pinned" || acquired.kind.id === "host-registration";
  const copiesLater = cfg.nodes.map(apiOf).some((api) => api?.action === "copy" && api.isAsynchronous);
  return (isHost && copiesLater) || moves.some(({ after }) => isCapturing(after));
}

/** Kinds that nothing else is built on, so that no longer-lived resource can need them. */
const SELF_CONTAINED = /^(?:nvrtc-program|linker|event|stream|(?:executable-)?graph)$/;

export function resourceObligation(context: PythonContext, { resource, kind }: Lost): PythonObligation {
  const { project, facts, cfg } = context;
  const { statement, all } = alternativesOf(context, resource);
  const { acquired } = resource;
  const nodes = all.map((one) => one.acquired.node);
  const moves = movesAround(context, nodes);
  const isSubject = acquired.call.via === "subject";
  const target = !isSubject && holdsItself(moves, acquired) ? targetOf(context, acquired) : undefined;
  const holder = isSubject ? subjectOf(context, acquired) : target ? spelling(cfg.syntax, target) : "";
  // What an earlier round of a loop acquired has an older name.
  const current = (state: State): Resource | undefined =>
    [...resourcesIn(state).values()].find(
      (one) => all.some(({ acquired: { id } }) => id === one.acquired.id) && !one.handle.key.includes("~"),
    );
  const releasedAfter = moves
    .map(({ after }) => current(after))
    .flatMap((one) => (one?.status === "released" ? one.mayEscapeAt : []));
  const borrowers = new Set(releasedAfter.filter((node) => !nodes.includes(node)));
  // An unresolved function that nothing releases it after has taken it over.
  const hasEscaped = ({ mayEscapeAt }: Resource): boolean =>
    mayEscapeAt.some((node) => !borrowers.has(node) && !nodes.includes(node));
  const verdicts = new Map<State, boolean>();
  const isOwed = (state: State): boolean => {
    const held = current(state);
    if (held?.status !== "held" || hasEscaped(held) || isPutInProtectedList(resource, held)) return false;
    if (isSubject) return true;
    const survivors = (): Survivors =>
      new Survivors(cfg, project.summaryProvider, state, state.result ? [state.result] : [], kind === "unfinished");
    if (!verdicts.has(state)) verdicts.set(state, !pointersIn(held.handle).some((pointer) => survivors().has(pointer)));
    return verdicts.get(state) as boolean;
  };
  const hasHeir = facts.resources.some(
    (other) =>
      !all.includes(other) &&
      other.losses.every(({ isError }) => isError) &&
      ![...other.settledAt].some((node) => apiOf(node)),
  );
  if (kind === "always" && hasHeir && !SELF_CONTAINED.test(acquired.kind.id))
    refuse("something that outlives the function may need it");
  const losses = all.flatMap((one) => one.losses);
  const settled = new Set(all.flatMap(({ settledAt }) => [...settledAt]));
  const isDischargedBy = (node: Node): boolean => {
    if (!settled.has(node) || !isCall(node)) return false;
    const api = apiOf(node);
    if (api) return api.releases.some((release) => release.kind === acquired.kind);
    return (
      node.instruction.arguments.length === 1 && !node.instruction.receiver && argumentsOf(node.syntax).length === 1
    );
  };
  const discharge = (): Spelled => {
    const isPlain = (node: Node): boolean =>
      isDischargedBy(node) &&
      argumentsOf(node.syntax)
        .map((one) => spelling(cfg.syntax, one))
        .join() === holder;
    const own = [...settled].find((node) => isPlain(node) && !cfg.notes.inlined.has(node))?.syntax;
    if (own) return { text: spelling(cfg.syntax, own).replace(/,\)$/, ")"), edits: [] };
    return spellRelease(context, acquired, holder, cfg.notes.definition.locals);
  };
  return {
    nodes,
    statement,
    holder,
    namedIn: target && !encloses(statement, target) ? statementOf(target) : statement,
    noun: holder || `the ${acquired.kind.noun}`,
    moves,
    losses,
    outlivesOnPurpose: kind === "unfinished" || leavesOnPurpose(moves, isOwed, losses),
    isForgotten: kind === "always",
    isAmbient: isContext(acquired.kind),
    // The caller of `__enter__` has the object, and may close it.
    isSafe:
      kind !== "always" &&
      !(kind === "unfinished" && cfg.outline.name === "__enter__") &&
      borrowers.size === 0 &&
      !isBusy(context, resource, moves),
    isOwed,
    isDischargedBy,
    discharge,
  };
}

export function stateObligation(context: PythonContext, { change, exits }: ChangeFacts): PythonObligation {
  const { cfg } = context;
  const { node, kind } = change;
  const moves = movesAround(context, [node]);
  const owedIn = (state: State): Change | undefined => changesOn(state).where((one) => one.node === node)[0];
  const isOwed = (state: State): boolean => owedIn(state) !== undefined;
  const undoers = settlingMoves({ moves, isOwed }).map(({ from }) => from);
  const isDischargedBy = (other: Node): boolean =>
    undoers.includes(other) && (apiOf(other)?.setting ?? apiOf(other)?.bracket)?.kind === kind;
  const statement = statementOf(node.syntax);
  const discharge = (): Spelled => {
    const undoer = undoers.find((other) => isDischargedBy(other) && cfg.notes.callees.has(other));
    const callee = (undoer && cfg.notes.callees.get(undoer)) ?? refuse("a helper restores it");
    // A check helper may be given the function, and its arguments after it.
    const given = argumentsOf(undoer?.syntax).filter(({ first }) => first > callee.last);
    if (
      given.flatMap(descendantsOf).some(({ type }) => !/^(?:identifier|attribute|integer|keyword_argument)$/.test(type))
    )
      refuse("its argument is computed");
    const text = `${spelling(cfg.syntax, callee)}(${given.map((one) => spelling(cfg.syntax, one)).join(", ")})`;
    if (kind.id !== "capture") return { text, edits: [] };
    // Ending a capture gives a graph.
    const destroy = spellFunction(
      context,
      graphDestroyerFor((undoer && apiOf(undoer)) ?? refuse("a helper ends it")),
      cfg.notes.definition.locals,
      undoer,
    );
    const graph = destroy.module.convention === "tuple" ? `${text}[1]` : refuse("ending a spoilt capture raises");
    return { text: `${destroy.text}(${graph})`, edits: destroy.edits };
  };
  return {
    nodes: [node],
    statement,
    holder: "",
    namedIn: statement,
    noun: kind.noun,
    moves,
    losses: exits,
    outlivesOnPurpose: leavesOnPurpose(moves, isOwed, exits),
    isForgotten: false,
    isAmbient: false,
    isSafe: !moves.some(({ before, after }) => isOwed(before) && (owedIn(after)?.depth ?? 0) > 1),
    isOwed,
    isDischargedBy: (other) => kind.id !== "capture" && isDischargedBy(other),
    discharge,
  };
}
