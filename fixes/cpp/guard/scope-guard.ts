/** Gives a local handle to the project's own scope guard, in place of its releases. */
import { isCall, type Node } from "../../../analysis/api/ir";
import { captureByReference } from "../../edit/captures";
import { isInBlock, neighbour, type Statement } from "../../edit/statements";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { checkAround } from "../checks";
import { isRelease, keyOf, readsOnly, writtenBy } from "../obligations/places";
import type { ReleaseCall } from "../obligations/release-call";
import type { ResourceObligation } from "../obligations/resource-obligation";
import { Rewrite } from "../rewrite";
import { scopeGuardsFor } from "./project-scope-guard";
import type { Guard } from "./together";

/** The statement is the call alone, and nothing takes its result. */
export function isBareCall({ form, syntax }: Statement, call: Node): boolean {
  return form === "written" && syntax.type === "expression_statement" && syntax.children[0] === call.syntax;
}

/** Nothing runs between the statement and the end of the guard's scope, but a `return` that calls nothing. */
function isLast(body: Body, statement: Statement, scope: Statement): boolean {
  const next = neighbour(statement, 1);
  if (!next)
    return (
      statement.block === scope.block &&
      !body.nodesOf(statement).some(({ instruction }) => instruction.kind === "loopEnd")
    );
  return next.syntax.type === "return_statement" && !body.nodesOf(next).some(isCall);
}

/** One line after the acquisition, in place of all the releases. `after` is a statement after which the handle is surely there. */
export function scopeGuard(
  obligation: ResourceObligation,
  after: Statement,
  name: string,
  release: ReleaseCall,
): Guard {
  const { body, holder, endings, fills } = obligation.ownership;
  const { layout } = body;
  const { type, around } = scopeGuardsFor(body)[0] ?? refuse("the project has no scope guard");
  const changesHolder = (node: Node): boolean =>
    node.index > after.exit.index && !endings.has(node) && writtenBy(node).some((place) => keyOf(place) === holder.key);
  if (fills.size > 1 || body.cfg.nodes.some(changesHolder)) refuse("its variable is given another value");
  if (release.mayThrow) refuse("its release may throw");
  const rewrite = new Rewrite(body);
  const call = `${release.discard}${release.of(holder.text)};`;
  const lambda = `${captureByReference([...holder.variables, ...release.variables])} { ${call} }`;
  rewrite.after(after, [around(name).join(lambda)]);
  let isSame = true;
  for (const node of endings) {
    const statement = body.statementOf(node);
    const isBare = isBareCall(statement, node);
    const isChecked = statement.syntax.type !== "return_statement" && checkAround(body, node);
    const { start, end } = statement.span;
    const isAlone =
      layout.startsLine(start) && layout.endOfLine(end) === end && !statement.hasLabel && !statement.prefix;
    if (!isRelease(node) || !(isBare || isChecked) || !isInBlock(statement) || !isAlone)
      refuse("it is handed on, or its release cannot be taken out");
    if (!readsOnly(body.cfg, node, [...holder.variables, ...release.variables]))
      refuse("its release is the use of another variable");
    rewrite.replace({ start: layout.lineStart(start), end: end + layout.lineEnd.length }, "");
    isSame &&= isBare && isLast(body, statement, after);
  }
  // Otherwise the release comes later than it did, or its status is no longer checked.
  const safety = obligation.isSafe && isSame ? "safe" : "unsafe";
  const { object } = obligation;
  return { title: `Release ${object} with a ${type}`, object, owner: type, safety, edits: rewrite.edits() };
}
