/**
 * Gives a local handle to a `std::unique_ptr`, which lets go wherever the code releases the handle or hands it on.
 * Letting go too early only leaves the code as it was, so the guard fires just where the handle was lost.
 */
import { held, resourcesIn } from "../../../analysis/api/database";
import { apiOf, isRepetition, type Node, type Variable } from "../../../analysis/api/ir";
import { encloses } from "../../../analysis/api/syntax";
import { nestingOver } from "../../edit/conditionals";
import { includeStandard } from "../../edit/includes";
import type { Names } from "../../edit/names";
import { covers, isInBlock, neighbour, type Statement } from "../../edit/statements";
import { writtenSpan } from "../../edit/written";
import type { Edit } from "../../fix";
import { refuse, unlessRefused } from "../../refusal";
import type { Body } from "../body";
import { isEvaluatedOnce } from "../checks";
import type { Exit } from "../exits";
import { chooseRelease } from "../obligations/choose-release";
import { FOREIGN, OWNED, UNSET } from "../obligations/contents";
import { localAt } from "../obligations/holder";
import { requireUnchanged, requireVisible } from "../obligations/phrase";
import { isRelease, keyOf, writtenBy, readsOnly } from "../obligations/places";
import type { ResourceObligation } from "../obligations/resource-obligation";
import { Rewrite } from "../rewrite";
import { guardType, type GuardType } from "./deleter";
import type { Deleters } from "./deleters";
import { requireRoomForGuard } from "./host-only";
import { resetAt, withoutLastResets } from "./last-resets";
import { isBareCall, scopeGuard } from "./scope-guard";
import type { Guard } from "./together";

/** How many statements may test the status between an acquisition and its guard. */
const MAX_TESTS = 2;

interface Arming {
  readonly statement: Statement;
  /** The acquisition may have failed or been skipped, which leaves null. */
  readonly contents: number;
}

function guardedVariable({
  ownership: { body, holder, acquired, moves, endings, fills },
  overwrites,
}: ResourceObligation): Variable {
  const variable = localAt(body, holder.place);
  if (!variable || variable.type?.isReference || variable.type?.isArray) refuse("no local variable holds it");
  if (acquired.call.via === "subject") refuse("it has no handle of its own");
  const guardOfIt = new RegExp(`[gG]uard\\d*(?:\\.reset)?\\(\\s*&?${variable.name}\\b`);
  const scopeEnd = body.syntax.token(body.scopeOf(variable).last).outer.end;
  if (guardOfIt.test(body.layout.text.slice(acquired.node.span.end, scopeEnd))) refuse("it has a guard already");
  if (
    overwrites.some(
      (node) =>
        !covers(body.statementOf(holder.fill), node) &&
        node.syntax?.parent !== variable.declaration &&
        node.instruction.kind !== "create",
    )
  )
    refuse("its variable is given another value");
  for (const { instruction } of endings) {
    if (instruction.kind === "call" && instruction.role === "destructor")
      refuse("a destructor releases it on some path");
  }
  const copies = [...endings].filter(({ instruction }) => instruction.kind === "assign");
  if ([...body.after(copies, (node) => fills.has(node))].some((node) => endings.has(node) && isRelease(node)))
    refuse("a copy of it is released later, so the guard would let go too early");
  const outlivesContext = moves.some(
    ({ before, after }) => after.isTornDown && !before.isTornDown && held(after).length > 0,
  );
  // Memory may outlast a reset, but the stream on which it is freed does not.
  const needsContext = acquired.kind.representation !== "memory" || (acquired.call.repeats?.length ?? 0) > 0;
  if (outlivesContext && needsContext) refuse("its context ends before the guard would");
  return variable;
}

/** The statement after which the handle is surely there, or surely either there or null. */
function armingOf(obligation: ResourceObligation, fill: Node, exits: readonly Exit[]): Arming {
  const { body } = obligation.ownership;
  const first = body.statementOf(fill);
  const isInside = (statement: Statement): boolean =>
    exits.some(({ node, kind }) => kind !== "overwrite" && kind !== "end" && covers(statement, node));
  if (/^(?:for|while|do|switch|return)_/.test(first.syntax.type) && first.form === "written")
    refuse("it is acquired in a statement's head");
  if (isInside(first)) refuse("it is lost in the statement that acquires it");
  let statement: Statement | undefined = first;
  for (let tests = 0; statement && tests <= MAX_TESTS; tests++, statement = neighbour(statement, 1)) {
    const isTest =
      statement.form === "macro" ||
      statement.syntax.type === "if_statement" ||
      statement.syntax.type === "expression_statement";
    if (statement !== first && (!isTest || statement.hasLabel || statement.form === "opaque" || isInside(statement)))
      break;
    if (obligation.contentsAt([statement.exit]) === OWNED) return { statement, contents: OWNED };
  }
  const contents = obligation.contentsAt([first.exit]);
  return contents & FOREIGN
    ? refuse("after a failure it holds something that is not its own")
    : { statement: first, contents };
}

/** Whether the guard can be declared with the handle: nothing that concerns the handle lies outside that block. */
function isConfined(
  { ownership: { body, endings } }: ResourceObligation,
  variable: Variable,
  fill: Node,
  { statement }: Arming,
): boolean {
  const { block } = statement;
  if (block.type !== "compound_statement" || body.isJumpedOver(statement)) return false;
  if (block === variable.declaration?.parent) return true;
  const scope = body.scopeOf(variable);
  const since = body.statementOf(fill).syntax.first;
  const isOutside = (at: number): boolean =>
    (at < since || at > block.last) && at > (variable.declaration?.last ?? 0) && at <= scope.last;
  return (
    !body.syntax.tokens.some(({ text }, at) => text === variable.name && isOutside(at)) &&
    [...endings].every(({ syntax }) => syntax && encloses(block, syntax))
  );
}

/** Gives the releases that it has left to `reset()`. */
function letGo(
  obligation: ResourceObligation,
  rewrite: Rewrite,
  name: string,
  type: GuardType,
  after: Statement,
  exits: readonly Exit[],
  /** The library call that the deleter makes, if it does no more. */
  deleterCall: string | undefined,
): Statement[] {
  const resets: Statement[] = [];
  const { ownership } = obligation;
  const { body } = ownership;
  const scope = { entry: after.exit, exit: after.siblings.at(-1)?.exit ?? after.exit };
  // After one ending on every path to it, a second finds the guard empty.
  const armed = body.after(ownership.fills, (node) => ownership.endings.has(node));
  const endings = [...ownership.endings].filter((node) => covers(scope, node) && armed.has(node));
  if (endings.some(({ instruction }) => instruction.kind === "loopEnd"))
    refuse("a loop releases it under another name");
  const common = commonEnding(body, after, endings, exits);
  if (common) rewrite.before(common, [`${name}.release();`]);
  const own = endings.filter(({ index }) => index < (common?.entry.index ?? Infinity));
  for (const statement of new Set(own.map((node) => body.statementOf(node)))) {
    const nodes = endings.filter((node) => body.around(node) === statement);
    const [node] = nodes as [Node];
    const { instruction } = node;
    const handle =
      instruction.kind === "call" && isRelease(node)
        ? instruction.arguments.find((value) => ownership.isHolder(value))
        : undefined;
    const syntax = handle?.kind === "read" && nodes.length === 1 && !type.isByAddress ? handle.syntax : undefined;
    const isSameValue = !(obligation.contentsAt([statement.entry]) & (FOREIGN | UNSET));
    const isNamedOnce =
      body.writtenTokens.filter(
        ({ text, start }) => text === ownership.holder.text && start >= node.span.start && start < node.span.end,
      ).length === 1;
    const span = writtenSpan(body.syntax, body.layout.text, syntax);
    const isReplaceable = span && isSameValue && isNamedOnce && isEvaluatedOnce(body, syntax);
    const isDeleters =
      !type.lambda ||
      (deleterCall !== undefined &&
        apiOf(node)?.name === deleterCall &&
        readsOnly(body.cfg, node, [...ownership.holder.variables]));
    if (isReplaceable && isDeleters && isBareCall(statement, node)) {
      rewrite.replace(statement.span, `${name}.reset();`);
      resets.push(statement);
    } else if (isReplaceable && (type.element !== "void" || syntax?.parent?.type === "argument_list"))
      rewrite.replace(span, `${name}.release()`);
    else if (isHandedOnLast(obligation, statement, nodes)) rewrite.after(statement, [`${name}.release();`]);
    else if (/^(?:for|while|do)_/.test(statement.syntax.type) && statement.form === "written")
      refuse("a loop's head releases it");
    else rewrite.before(statement, [`${name}.release();`]);
  }
  return resets;
}

/** The statement ahead of which one `release()` serves several endings, as nothing loses the handle from there on. */
function commonEnding(
  body: Body,
  after: Statement,
  endings: readonly Node[],
  exits: readonly Exit[],
): Statement | undefined {
  const lastLoss = Math.max(after.exit.index, ...exits.map(({ node }) => node.index));
  const first = after.siblings.find((one) => one.entry.index > lastLoss && endings.some((node) => covers(one, node)));
  if (!first || first.hasLabel || first.prefix || first.form === "opaque" || body.isJumpedOver(first)) return undefined;
  const served = endings.filter(({ index }) => index >= first.entry.index);
  // A release is better left to take its handle from the guard.
  return new Set(served.map((node) => body.around(node))).size > 1 && !served.every(isRelease) ? first : undefined;
}

/** A plain store, or a call that has either taken the handle and returned, or failed and not taken it. */
function isHandedOnLast(obligation: ResourceObligation, statement: Statement, nodes: readonly Node[]): boolean {
  if (statement.form === "written" && !/^(?:expression_statement|declaration)$/.test(statement.syntax.type))
    return false;
  if (nodes.some(isRelease)) return false;
  const { body } = obligation.ownership;
  const leaves = (node: Node): boolean => /^(?:return|goto|throw|call)$/.test(node.instruction.kind);
  if (nodes.every(({ instruction }) => instruction.kind === "assign"))
    return !body.nodesOf(statement).some((node) => node.index > (nodes[0]?.index ?? 0) && leaves(node));
  const isKnown = nodes.every(
    ({ instruction }) => instruction.kind === "call" && instruction.callee.kind === "project",
  );
  const isKept = obligation.moves.every(
    ({ from, after }) =>
      !nodes.includes(from) || [...resourcesIn(after).values()].every(({ status }) => status !== "released"),
  );
  const leaving = obligation.moves.filter(
    ({ from, to }) => covers(statement, from) && from !== statement.exit && !covers(statement, to),
  );
  return isKnown && isKept && leaving.length > 0 && leaving.every(({ after }) => obligation.isOwed(after));
}

/** A jump back over the guard's declaration would run its deleter while the variable lives on. */
function requireNoJumpBack(body: Body, variable: Variable, after: Statement): void {
  const declared = body.declarationOf(variable)?.entry.index ?? 0;
  const isBack = ({ instruction, next, index }: Node): boolean =>
    instruction.kind === "goto" &&
    next !== undefined &&
    index > after.exit.index &&
    next.index > declared &&
    next.index < after.exit.index;
  if (body.cfg.nodes.some(isBack)) refuse("a jump leads back over the guard");
}

/** Where a guard is declared, and where it gets the handle. */
interface Site {
  readonly after: Statement;
  readonly armings: readonly Arming[];
  /** Otherwise it is declared empty, beside the variable, and reset after each acquisition. */
  readonly isArmedAtOnce: boolean;
}

function siteOf(obligation: ResourceObligation, variable: Variable, exits: readonly Exit[], deleters: Deleters): Site {
  const { body, fills: all, endings } = obligation.ownership;
  const fills = [...all].filter((fill) => !isRepetition(body.cfg, fill));
  const each = fills.map((fill) => armingOf(obligation, fill, exits));
  // A retry lies inside the test of the first try, whose arming then serves for both.
  const armings = each.filter(
    (own, at) => !each.some((other, index) => index < at && covers(other.statement, own.statement.entry)),
  );
  const afterArming = body.after(
    armings.map(({ statement }) => statement.exit),
    (node) => all.has(node),
  );
  if (armings.some(({ statement }) => afterArming.has(statement.exit)) && armings.length > 1)
    refuse("the guard would be given the same handle twice, and release it");
  const [fill, arming] = [fills[0] as Node, armings[0] as Arming];
  const isArmedAtOnce = armings.length === 1 && isConfined(obligation, variable, fill, arming);
  const anchor = isArmedAtOnce ? arming.statement : body.declarationOf(variable);
  if (!anchor || !isInBlock(anchor) || anchor.form === "opaque" || body.isJumpedOver(anchor))
    refuse("a jump would cross the guard");
  if (!isArmedAtOnce && obligation.overwrites.some((node) => all.has(node) && !covers(anchor, node)))
    refuse("it is acquired again while it is held");
  const { depth } = nestingOver(body.layout.text, anchor.span.end, Math.max(anchor.span.end, fill.span.start));
  if (depth > 0 && !obligation.isAcquiredInEveryBranch()) refuse("it is acquired under an #if");
  const scope = body.scopeOf(variable);
  const isBeyondBranch = ({ syntax }: Node): boolean =>
    syntax !== undefined && syntax.first > anchor.block.last && encloses(scope, syntax);
  if ([...endings].some(isBeyondBranch)) refuse("it is released outside the #if that declares it");
  const after = deleters.past(anchor);
  requireNoJumpBack(body, variable, after);
  return { after, armings, isArmedAtOnce };
}

/** With the project's own owner type and scope guard first, if it has them. */
export function guards(
  obligation: ResourceObligation,
  exits: readonly Exit[],
  names: Names,
  deleters: Deleters,
): Guard[] {
  const { ownership } = obligation;
  const { body } = ownership;
  requireRoomForGuard(body, exits);
  const variable = guardedVariable(obligation);
  if (exits.length === 0) refuse("no exit loses it under this name");
  const { after, armings, isArmedAtOnce } = siteOf(obligation, variable, exits, deleters);
  const release = chooseRelease(ownership, ({ variables }) => {
    requireVisible(body, variables, { statement: after, side: "after" });
    requireUnchanged(body, variables, ownership.acquired.node);
  });
  const type = guardType(ownership, variable, release);
  const isReassigned = (node: Node): boolean =>
    !ownership.fills.has(node) &&
    node.instruction.kind === "assign" &&
    writtenBy(node).some((place) => keyOf(place) === ownership.holder.key) &&
    obligation.moves.some(({ from, before }) => from === node && obligation.isOwed(before));
  if (type.isByAddress && (armings.some(({ contents }) => contents !== OWNED) || body.cfg.nodes.some(isReassigned)))
    refuse("the guard could not tell whether there is a handle");

  const name = names.unused(names.extend(variable.name, "guard"));
  const handle = `${type.isByAddress ? "&" : ""}${variable.name}`;
  const fixWith = (
    owner: string,
    deleterCall: string | undefined,
    declare: () => { line: string; edits: readonly Edit[] },
  ): Guard => {
    const rewrite = new Rewrite(body);
    if (armings.some(({ contents }) => contents & UNSET)) obligation.initialize(rewrite, after);
    const last = letGo(obligation, rewrite, name, type, after, exits, deleterCall).at(-1);
    const { line, edits } = declare();
    rewrite.after(after, [line]);
    for (const { statement } of isArmedAtOnce ? [] : armings)
      rewrite.after(statement.entry.index < after.entry.index ? after : statement, [`${name}.reset(${handle});`]);
    const safety = obligation.isSafe ? "safe" : "unsafe";
    const { object } = obligation;
    const guard = {
      title: `Guard ${object} with a ${owner}`,
      object,
      owner,
      safety,
      isByAddress: type.isByAddress,
      edits: [...edits, ...rewrite.edits()],
    } as const;
    const reset = last && resetAt(obligation, after, last);
    return reset
      ? { ...guard, edits: withoutLastResets(guard.edits, [reset]), draft: { edits: guard.edits, reset } }
      : guard;
  };
  const withoutDeleter = (owner: string): string => `${owner} ${name}${isArmedAtOnce ? `(${handle})` : ""};`;
  const memory = (): Edit[] => includeStandard(body.project, body.layout, "memory", body.cfg.outline.span.start);
  const standard = unlessRefused(() =>
    fixWith("std::unique_ptr", release.isPlain ? release.row?.name : undefined, () => {
      const include = memory();
      if (!type.lambda) return { line: withoutDeleter(`${body.std}::unique_ptr<${type.element}>`), edits: include };
      if (type.shared) return { line: withoutDeleter(type.shared.type), edits: [...include, type.shared.edit] };
      const deleter = type.direct ? { name: type.direct, edits: [] } : deleters.after(after, type);
      const values = `${isArmedAtOnce ? handle : "nullptr"}, ${deleter.name}`;
      const deleterType = `decltype(${type.direct ? "&" : ""}${deleter.name})`;
      const line = `${body.std}::unique_ptr<${type.element}, ${deleterType}> ${name}(${values});`;
      return { line, edits: [...include, ...deleter.edits] };
    }),
  );
  const { owner } = type;
  const ofOwner =
    owner &&
    unlessRefused(() =>
      fixWith(owner.name, owner.onlyCall, () => ({
        line: withoutDeleter(owner.type),
        edits: owner.isStandard ? memory() : [],
      })),
    );
  const isSurelyThere = isArmedAtOnce && armings.every(({ contents }) => contents === OWNED);
  const ofScope = isSurelyThere && unlessRefused(() => scopeGuard(obligation, after, name, release));
  const offered = [ofOwner, ofScope, standard].filter((fix) => typeof fix === "object");
  if (offered.length > 0) names.take(name);
  return offered;
}
