import {
  acquires,
  changesIn,
  changesOn,
  isSaved,
  type Change,
  type ChangeFacts,
  type Move,
  type State,
} from "../../../analysis/api/database";
import { apiOf, isCall, variableIn, type Cfg, type Node } from "../../../analysis/api/ir";
import { catalogName, listedFunction } from "../../../analysis/api/models";
import { fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import { excludeEachOther, isCompiledWith } from "../../edit/conditionals";
import { firstAccepted, refuse } from "../../refusal";
import type { Body } from "../body";
import { CAST_TO_VOID, discardLike } from "./discard";
import type { Demand, Discharge, Obligation } from "./obligation";
import { testBefore } from "./own-test";
import { calleeOf, repeatable, requireUnchanged, requireVisible, sourceOf, type Phrase, type Source } from "./phrase";
import { keyOf, valuesOf, variablesIn, writtenBy } from "./places";
import { canThrow, respelled, withoutThrowing } from "./release-call";

interface Restore extends Phrase {
  readonly mayThrow: boolean;
  /** What goes before the call, whose result is not used. */
  readonly discard: string;
}

/** A setting to set back, or a bracket to close. */
export class StateObligation implements Obligation {
  readonly verb: "restore" | "end";
  readonly node: Node;
  readonly object: string;
  readonly isSafe: boolean;
  readonly isDueOnReturn: boolean;
  readonly scope: SyntaxNode;
  readonly moves: readonly Move[];
  readonly overwrites = [];
  /** The findings that this one obligation stands for. */
  readonly siblings: readonly ChangeFacts[];
  private readonly openings: ReadonlySet<Node | undefined>;
  private readonly change: Change;
  private readonly restores: ReadonlySet<Node>;

  constructor(
    private readonly body: Body,
    { change, isUndoneByDestructor }: ChangeFacts,
  ) {
    this.change = change;
    this.node = change.node;
    this.verb = change.kind.shape === "setting" ? "restore" : "end";
    this.object = change.kind.noun;
    this.isDueOnReturn = !isUndoneByDestructor;
    // A handler around the change cannot tell how far the code had come, so the change is undone ahead of it.
    const statement = body.around(change.node);
    this.scope = fieldOf(statement && body.tryAround(statement)?.syntax, "body") ?? body.block;
    this.moves = body.movesAround(body.cfg.nodes[0] ?? change.node);
    // The two sides of an `if` may each open it, for one call to close.
    const isAlike = ({ change: other }: ChangeFacts): boolean =>
      other.kind === change.kind &&
      change.kind.shape === "bracket" &&
      body.textAt(other.node.span) === body.textAt(change.node.span) &&
      change.kind.subject === undefined;
    this.siblings = body.facts.changes.filter((other) => other.change === change || isAlike(other));
    this.openings = new Set(this.siblings.map((other) => other.change.node));
    const undoing = this.moves.filter(({ before, after }) => this.isOwed(before) && !this.isOwed(after));
    this.restores = new Set(undoing.map(({ from }) => from));
    if (this.moves.some(({ after }) => this.isOwed(after) && this.owedIn(after)?.depth !== 1))
      refuse("it is opened more than once");
    const isOpenedByApi = apiOf(change.node) !== undefined;
    // Setting a value back twice does no harm, but a branch that was not read may have closed a bracket already.
    const mayBeClosedUnread = body.unreadNames.some(
      ({ start }) =>
        start > change.node.span.start && !excludeEachOther(body.layout.text, start, change.node.span.start),
    );
    this.isSafe =
      change.kind.shape === "setting" ||
      (!mayBeClosedUnread && (isOpenedByApi || ![...this.restores].some((call) => this.keepsResult(call))));
  }

  /** A wrapper that ends a capture may go on to store the graph, which after a failure is only a part of one. */
  private keepsResult({ instruction }: Node): boolean {
    const callee = instruction.kind === "call" ? instruction.callee : undefined;
    return (callee?.kind === "project" ? callee.candidates : [])
      .flatMap((outline) => this.body.project.summaryProvider.summary(outline)?.outcomes ?? [])
      .some((outcome) => acquires(outcome) || outcome.writes.some(({ value }) => value.key !== "0"));
  }

  isOwed(state: State): boolean {
    return this.owedIn(state) !== undefined;
  }

  private owedIn(state: State): Change | undefined {
    return changesOn(state).where(({ node }) => this.openings.has(node))[0];
  }

  isUsedBy({ from }: Move): boolean {
    return this.restores.has(from);
  }

  mayBeDischargedAfter(node: Node): boolean {
    return [...this.body.after([node])].some((later) => this.restores.has(later));
  }

  /** Memory cannot be released while a capture is open, nor the stream before it has ended. */
  dependsOn(): boolean {
    return this.change.kind.shape === "bracket";
  }

  initialize(): void {}

  discharge({ position, nodes, carriesOn }: Demand): Discharge {
    const { body, node } = this;
    if (carriesOn) refuse("the code after the jump may restore it too");
    if (!isCompiledWith(body.layout.text, node.span.start, Math.max(node.span.start, position.statement.span.start)))
      refuse("it is changed under an #if");
    const restore = firstAccepted([...this.spellings()], (spell) => {
      const found = spell();
      requireVisible(body, found.variables, position);
      requireUnchanged(body, found.variables, node, nodes);
      return found;
    });
    const wanted = new Set(nodes);
    const isAlwaysOwed =
      this.moves.every(({ from, before }) => !wanted.has(from) || this.isOwed(before)) &&
      !this.isReachedWithout(
        nodes,
        (one) => [...this.openings].some((opening) => opening?.span.start === one.span.start),
        this.restores,
      );
    // Its status is dropped on purpose: another failure is on its way out already.
    const lines = withoutThrowing(body.layout, `${restore.discard}${restore.text};`, restore.mayThrow);
    if (isAlwaysOwed || this.isHarmlessAt(nodes, restore)) return { lines, needsInitializer: false };
    const condition = this.conditionAt(nodes);
    requireVisible(body, condition.variables, position);
    return { lines: body.layout.controlled(`if (${condition.text})`, lines), needsInitializer: false };
  }

  /** The test that the code puts before its own restore, if it tells at these nodes too whether that is owed. */
  private conditionAt(nodes: readonly Node[]): Phrase {
    const [restore, ...others] = this.restores;
    const test = restore && others.length === 0 ? testBefore(this.body, restore) : undefined;
    const wanted = new Set(nodes);
    const states = this.moves.filter(({ from }) => wanted.has(from)).map(({ before }) => before);
    if (!test || !states.every((state) => test.truthIn(state) === this.isOwed(state)))
      return refuse("on some path there is nothing to undo");
    return test;
  }

  /** Whether the graph leads to one of the nodes, from its entry or from one of `starts`, past no `required` node. */
  private isReachedWithout(
    nodes: readonly Node[],
    required: (node: Node) => boolean,
    starts: Iterable<Node> = [],
  ): boolean {
    const origins = [...this.body.cfg.nodes.slice(0, 1), ...starts];
    const reached = this.body.after(origins, required);
    return nodes.some((node) => reached.has(node) || origins.includes(node));
  }

  /** Setting a value that is in force already does no harm, once that value has been read. */
  private isHarmlessAt(nodes: readonly Node[], { variables }: Restore): boolean {
    const { kind } = this.change;
    if (kind.shape !== "setting" || kind.get.length === 0) return false;
    const isGetter = (node: Node): boolean =>
      isCall(node) && kind.get.some(({ name }) => name === catalogName(node.instruction.name));
    // One that returns its answer fills a temporary, which the variable then gets.
    const answers = this.body.cfg.nodes.filter(isGetter).flatMap(writtenBy).map(keyOf);
    const copiesAnswer = ({ instruction }: Node): boolean => {
      const source = instruction.kind === "assign" ? variableIn(instruction.value) : undefined;
      return source?.role === "temporary" && answers.includes(keyOf({ kind: "variable", variable: source }));
    };
    const isSave = (node: Node): boolean =>
      (isGetter(node) || copiesAnswer(node)) &&
      writtenBy(node).some((place) => place.kind === "variable" && variables.includes(place.variable));
    const wanted = new Set(nodes);
    const isAlwaysSaved = this.moves.every(
      ({ from, before }) => !wanted.has(from) || isSaved(before, kind, this.change.subject),
    );
    return isAlwaysSaved && !this.isReachedWithout(nodes, isSave);
  }

  private *spellings(): Generator<() => Restore> {
    const { body, node } = this;
    const { kind } = this.change;
    const source = sourceOf(body);
    const isDirect = node.instruction.kind === "call" && node.instruction.callee.kind === "api";
    if (kind.shape === "bracket" && isDirect) {
      yield () => {
        const subject = kind.subject === undefined ? undefined : repeatable(source, node, kind.subject);
        const opening = node.instruction.kind === "call" ? node.instruction.name : "";
        // The closing call of the same API, reached the same way: `pfn_cuStreamEndCapture`.
        const close =
          kind.close.find((name) => listedFunction(name)?.library === listedFunction(opening)?.library) ?? "";
        const callee = calleeOf(body.project, source, node, (word) => respelled(word, opening, close));
        const text = kind.abandon
          .replace(/^\w+/, callee.text)
          .replace("nullptr", body.layout.null)
          .replace("$subject", () => subject?.text ?? "");
        return {
          text,
          variables: [...callee.variables, ...(subject?.variables ?? [])],
          mayThrow: false,
          discard: CAST_TO_VOID,
        };
      };
    }
    for (const restore of this.restores) yield () => this.copyOf(source, restore);
    const { owner, outline } = body.cfg;
    const destructor = owner && !this.isDueOnReturn ? body.project.symbols.destructor(owner) : undefined;
    const cfg = destructor?.span.path === outline.span.path ? body.project.cfg(destructor) : undefined;
    if (cfg) yield () => this.fromDestructor(cfg);
  }

  private copyOf(source: Source, call: Node): Restore {
    const { instruction } = call;
    if (instruction.kind !== "call" || instruction.role || !call.syntax) return refuse("no call restores it");
    if (instruction.callee.kind === "api" && !instruction.callee.api.setting) refuse("no call restores it");
    const parts = instruction.arguments.map((_, at) => repeatable(source, call, at));
    const { callee } = instruction;
    const name = calleeOf(this.body.project, source, call);
    return {
      text: `${name.text}(${parts.map(({ text }) => text).join(", ")})`,
      variables: [...name.variables, ...valuesOf(instruction).flatMap(variablesIn)],
      discard:
        callee.kind === "api" && (callee.api.library.status || call.syntax.parent?.type !== "expression_statement")
          ? CAST_TO_VOID
          : discardLike(this.body.project, source.cfg, call),
      mayThrow: callee.kind === "project" && callee.candidates.some((outline) => canThrow(this.body.project, outline)),
    };
  }

  private fromDestructor(cfg: Cfg): Restore {
    const { body } = this;
    const { kind } = this.change;
    const undoes = ({ instruction }: Node): boolean => {
      if (instruction.kind !== "call") return false;
      const { callee } = instruction;
      if (callee.kind === "api") return callee.api.setting?.kind === kind && callee.api.setting.role !== "get";
      if (instruction.name === kind.id) return true;
      if (callee.kind !== "project") return false;
      const outcomes = callee.candidates.flatMap(
        (outline) => body.project.summaryProvider.summary(outline)?.outcomes ?? [],
      );
      return outcomes.flatMap(changesIn).some((change) => change.kind === kind);
    };
    const call = cfg.nodes.findLast(undoes) ?? refuse("the destructor does not restore it itself");
    const restore = this.copyOf({ text: body.layout.text, cfg }, call);
    const names = new Set(restore.text.match(/\w+/g));
    if (restore.variables.some(({ role }) => role !== "this")) refuse("the destructor restores it from a local");
    if ([...body.cfg.parameters, ...body.locals].some(({ name }) => names.has(name)))
      refuse("a variable hides a member");
    return { ...restore, variables: [] };
  }
}
