import { isCapturing, resourceAt, type Move, type State } from "../../../analysis/api/database";
import { apiOf, isCall, isDiscarded, memberAt, type Node, type Variable } from "../../../analysis/api/ir";
import { isAsynchronousName, isHostMemory, listedFunction, wrapsMemory } from "../../../analysis/api/models";
import { fieldOf, flatMap, groupBy, type SyntaxNode } from "../../../analysis/api/syntax";
import { isAssumedWith, isCompiledWith } from "../../edit/conditionals";
import { covers, outwardFrom, type Statement } from "../../edit/statements";
import { refuse } from "../../refusal";
import { checkAround, isEvaluatedOnce } from "../checks";
import type { Rewrite } from "../rewrite";
import { chooseRelease } from "./choose-release";
import { Contents, FOREIGN, NULL, OWNED, UNSET } from "./contents";
import { completedLoop, sweepOf } from "./elements";
import { declaredType, localAt } from "./holder";
import type { Demand, Discharge, Obligation } from "./obligation";
import type { OwnershipRange } from "./ownership-range";
import { requireUnchanged, requireVisible } from "./phrase";
import { endsOthers, isRelease, keyOf, valuesOf } from "./places";
import { quietly, type ReleaseCall } from "./release-call";

function dropsStatus(node: Node): boolean {
  return isCall(node) && apiOf(node)?.library.status !== undefined && isDiscarded(node);
}

/** A resource in one holder, which has to be released. */
export class ResourceObligation implements Obligation {
  readonly verb = "release";
  readonly node: Node;
  readonly object: string;
  readonly isSafe: boolean;
  readonly isDueOnReturn: boolean;
  readonly scope: SyntaxNode;
  readonly moves: readonly Move[];
  readonly overwrites: readonly Node[];
  readonly contents: Contents;
  private movesByNode: ReadonlyMap<Node, readonly Move[]> | undefined;

  /** `isNewRelease`: some path that succeeds has no release, so the code may mean to keep the resource. */
  constructor(
    readonly ownership: OwnershipRange,
    private readonly isNewRelease: boolean,
  ) {
    const { holder, resources, acquired } = ownership;
    this.node = resources[0]?.acquired.node ?? acquired.node;
    this.object = `\`${(holder.isElement && holder.container?.text) || holder.text}\``;
    this.isDueOnReturn = !ownership.isUnfinished;
    ({ scope: this.scope, moves: this.moves, overwrites: this.overwrites } = ownership);
    this.contents = new Contents(ownership);
    const isWrapped = ({ instruction }: Node): boolean =>
      instruction.kind === "call" &&
      wrapsMemory(instruction.name) &&
      instruction.arguments.some((value) => ownership.isHolder(value));
    if (isNewRelease && ownership.body.cfg.nodes.some(isWrapped)) refuse("a tensor goes on using it");
    // No fix releases it once an unresolved call that is taken to keep it has begun. One inside a callee may come before a throw.
    const isPastAllReleases = (node: Node): boolean =>
      ownership.keptBy.has(node) && !(isCall(node) && node.instruction.callee.kind === "project");
    const mayHaveEscaped = resources.some(({ mayEscapeAt, acquired: { node } }) =>
      [...mayEscapeAt].some((call) => call !== node && !isPastAllReleases(call)),
    );
    const isEverEnded = ownership.isUnfinished || ownership.endings.size > 0;
    this.isSafe = !isNewRelease && isEverEnded && !mayHaveEscaped && !this.mayBeKept() && !this.mayBeBusy();
  }

  get null(): string {
    const { acquired, body } = this.ownership;
    return (acquired.call.handle ?? acquired.kind).representation === "integer" ? "0" : body.layout.null;
  }

  isOwed(state: State): boolean {
    return this.ownership.isOwed(state);
  }

  isUsedBy(move: Move): boolean {
    return this.ownership.isUsedBy(move);
  }

  mayBeDischargedAfter(node: Node): boolean {
    return [...this.ownership.body.after([node])].some((later) => this.ownership.endings.has(later));
  }

  dependsOn(release: Node): boolean {
    const { body, acquired, holder } = this.ownership;
    if (endsOthers(acquired.kind)) return false;
    const own = valuesOf(acquired.node.instruction).flatMap((value) => ("place" in value ? keyOf(value.place) : []));
    const isNamed = valuesOf(release.instruction).some(
      (value) => value.kind === "read" && [holder.key, ...own].some((key) => key.startsWith(keyOf(value.place))),
    );
    const isTeardown =
      apiOf(release)?.isTeardown === true || apiOf(release)?.releases.some(({ kind }) => endsOthers(kind));
    if (isNamed || (isTeardown && !isHostMemory(acquired.kind))) return true;
    const isEarlier = body.facts.resources.some(
      (other) =>
        other.settledAt.has(release) &&
        other.acquired.kind.representation !== "memory" &&
        other.acquired.kind !== acquired.kind &&
        other.acquired.node.index < this.node.index,
    );
    return isEarlier && acquired.kind.representation !== "memory";
  }

  /** What the holder may contain there. */
  contentsAt(nodes: readonly Node[]): number {
    const { ownership } = this;
    const lacks = ({ before }: Move): boolean => {
      const value = ownership.valueIn(before);
      const isSibling = value.kind === "conjured" && value.origin === "handle" && !resourceAt(before, value);
      return ownership.heldIn(before).length === 0 && !isSibling;
    };
    const byNode = (this.movesByNode ??= groupBy(this.moves, ({ from }) => from));
    const lacking = flatMap(nodes, (node) => byNode.get(node)?.filter(lacks) ?? []);
    const isBorrowed = lacking.some(({ before }) => {
      const value = ownership.valueIn(before);
      return (
        value.kind === "initial" && value.location.kind === "variable" && value.location.variable.role === "parameter"
      );
    });
    // The executor takes a call whose status nobody reads to succeed.
    const isUnchecked = !this.isNewRelease && [...ownership.fills].some(dropsStatus);
    return this.contents.at(nodes, lacking.length > 0 || isUnchecked) | (isBorrowed ? FOREIGN : 0);
  }

  /** Each branch of the `#if` around the acquisition makes one, so every build can name its release. */
  isAcquiredInEveryBranch(): boolean {
    const { body, fills } = this.ownership;
    const isDirective = ({ span, syntax }: Statement): boolean =>
      syntax.type === "if_statement" && body.textAt(span).startsWith("#");
    const [group, ...outer] = outwardFrom(body.around(this.node)).filter(isDirective).reverse();
    const isWhole = group !== undefined && outer.length === 0 && [...fills].every((fill) => covers(group, fill));
    return isWhole && fills.size > 1 && this.contentsAt([group.exit]) === OWNED;
  }

  discharge(demand: Demand): Discharge {
    const { body, holder, acquired } = this.ownership;
    const { layout } = body;
    const { position, nodes } = demand;
    const { start, end } = position.statement.span;
    const isInEveryBuild =
      isCompiledWith(layout.text, acquired.node.span.start, position.side === "after" ? end : start) ||
      this.isAcquiredInEveryBranch();
    if (acquired.node.span.start < start && !isInEveryBuild) refuse("it is acquired under an #if");
    requireVisible(body, holder.variables, position);
    this.requireUnhidden();
    const contents = this.contentsAt(nodes);
    const loop = holder.isElement ? completedLoop(this, demand) : undefined;
    const release = chooseRelease(this.ownership, ({ variables }) => {
      const others = variables.filter((variable) => !loop?.variables.includes(variable));
      requireVisible(body, others, position);
      requireUnchanged(body, others, acquired.node, nodes);
    });
    const call = (handle: string): string[] => this.checked(release, handle, demand) ?? quietly(body, release, handle);
    if (loop) return { lines: layout.controlled(loop.text, call(holder.text)), needsInitializer: false };

    if (contents & FOREIGN) refuse("on some path it holds something that is not its own");
    const sweep = holder.isElement ? sweepOf(this.ownership) : undefined;
    const mayBeNull = sweep ? sweep.mayHoldNull : contents !== OWNED;
    const hasNull =
      acquired.call.via !== "subject" && (acquired.call.handle ?? acquired.kind).representation !== "struct";
    if (mayBeNull && !hasNull) refuse("nothing tells whether it was acquired");
    const needsInitializer = (contents & UNSET) !== 0;
    if (needsInitializer) this.initializerPlace();
    const handle = sweep?.element ?? holder.text;
    const reset = demand.carriesOn ? [`${handle} = ${this.null};`] : [];
    if (demand.carriesOn && (sweep || !hasNull)) refuse("it cannot be marked as released");
    const steps = [...call(handle), ...reset];
    const lines = mayBeNull && !release.isNullSafe ? layout.controlled(`if (${handle})`, steps) : steps;
    return { lines: sweep ? layout.controlled(sweep.head, lines) : lines, needsInitializer };
  }

  initialize(rewrite: Rewrite, first: Statement): void {
    const { body, holder } = this.ownership;
    const place = this.initializerPlace();
    if (typeof place === "number") {
      const zeroes = body.layout.isC ? "{0}" : "{}";
      return rewrite.insert(place, ` = ${holder.container && holder.place.kind === "pointee" ? zeroes : this.null}`);
    }
    const outermost = outwardFrom(first).find(({ block }) => block === body.block) ?? place;
    const element = body.newNames().unused("handle", "element");
    const lines = holder.isElement
      ? body.layout.controlled(`for (auto& ${element} : ${holder.container?.text})`, [`${element} = ${this.null};`])
      : [`${holder.text} = ${this.null};`];
    rewrite.before(outermost.entry.index < place.entry.index ? outermost : place, lines);
  }

  /** The end of a local's declarator, or the last statement before which a member may be set. */
  private initializerPlace(): number | Statement {
    const { body, holder } = this.ownership;
    const place = holder.place.kind === "pointee" ? holder.container?.place : holder.place;
    const local = place && localAt(body, place);
    if (local) return this.endOfDeclarator(local);
    const first = outwardFrom(body.around(this.node)).find(({ block }) => block === body.block);
    const isSettable =
      memberAt(holder.isElement && place && declaredType(body, place)?.isArray ? place : holder.place) !== undefined &&
      first &&
      !(this.contents.onReaching(first.entry) & ~(UNSET | NULL));
    return isSettable ? first : refuse("it cannot be initialised");
  }

  private endOfDeclarator(local: Variable): number {
    const { body } = this.ownership;
    const statement = body.declarationOf(local);
    const declarator = local.declaration?.children.find(
      (child) => child.field === "declarator" && body.syntax.tokensOf(child).some(({ text }) => text === local.name),
    );
    if (statement?.form !== "written" || !declarator || body.isJumpedOver(statement))
      refuse("it cannot be initialised");
    const size = local.type?.isArray
      ? (fieldOf(declarator, "size") ?? fieldOf(declarator.children.at(-1), "size"))
      : undefined;
    const isFixed =
      !size || body.syntax.tokensOf(size).every(({ kind, text }) => kind !== "name" || /^[A-Z]/.test(text));
    if (!isFixed || (local.type?.isArray && local.type.indirections > 2))
      refuse("an array of variable length takes no initializer");
    return body.syntax.span(declarator).end;
  }

  /** A parameter or local may hide the member that a callee fills. */
  private requireUnhidden(): void {
    const { body, holder } = this.ownership;
    const isHidden = [...body.cfg.parameters, ...body.locals].some(({ name }) => name === holder.text);
    if (holder.place.kind === "field" && isHidden) refuse("a variable hides the member");
    if (declaredType(body, holder.place)?.isReference && holder.place.kind === "field") refuse("it is a reference");
  }

  /** Wrapped in the acquisition's own check, unless the function leaves its other releases unchecked. */
  private checked(release: ReleaseCall, handle: string, { isChecked }: Demand): string[] | undefined {
    const { body, acquired } = this.ownership;
    const library = (name: string): unknown => listedFunction(name)?.library;
    const isOfLibrary = (node: Node): boolean =>
      node.instruction.kind === "call" && library(node.instruction.name) === library(acquired.call.name);
    const check = checkAround(body, acquired.node);
    if (!isChecked || !check || !release.row || acquired.through !== "api") return undefined;
    if (library(release.row.name) !== library(acquired.call.name) || !isEvaluatedOnce(body, acquired.node.syntax))
      return undefined;
    const others = body.cfg.nodes.filter((node) => isRelease(node) && isOfLibrary(node));
    if (others.length > 0 && !others.some((node) => checkAround(body, node))) return undefined;
    return [`${check.name}(${release.of(handle)});`];
  }

  /** By an unresolved macro that the executor took for a check, or in a build that was not read. */
  private mayBeKept(): boolean {
    const { ownership } = this;
    const { body } = ownership;
    const isGivenToCheck = ({ instruction }: Node): boolean =>
      instruction.kind === "call" &&
      instruction.callee.kind === "unknown" &&
      instruction.callee.isCheck === true &&
      instruction.arguments.some((value) => ownership.isHolder(value));
    const { start } = this.node.span;
    const isEndedInSomeBuilds = [...ownership.endings].some(({ span }) =>
      isAssumedWith(body.layout.text, span.start, start),
    );
    return body.cfg.nodes.some(isGivenToCheck) || body.isNamedUnread(ownership.name, start) || isEndedInSomeBuilds;
  }

  /** A release is not harmless while a capture is open, or while a copy may still use host memory. */
  private mayBeBusy(): boolean {
    const { kind } = this.ownership.acquired;
    const isHost = isHostMemory(kind) || kind.space === "pinned";
    return this.moves.some((move) => {
      const { from, before } = move;
      if (from.instruction.kind === "skip" || !this.isOwed(before)) return false;
      const isCopy = isHost && from.instruction.kind === "call" && isAsynchronousName(from.instruction.name);
      return (isCopy && this.isUsedBy(move)) || (isCapturing(before) && !isHostMemory(kind));
    });
  }
}
