/** In a function that cleans up after a label, a check that returns becomes the project's check that jumps there. */
import type { Node } from "../../../analysis/api/ir";
import { encloses } from "../../../analysis/api/syntax";
import type { Statement } from "../../edit/statements";
import type { Fix } from "../../fix";
import { firstAccepted, refuse, unlessRefused } from "../../refusal";
import type { Body } from "../body";
import { readCheck, type Check } from "../checks";
import type { Exit } from "../exits";
import type { Obligation } from "../obligations/obligation";
import { looksLikeRelease } from "../obligations/places";
import { Rewrite } from "../rewrite";

interface Model {
  readonly jump: Node;
  readonly statement: Statement;
  readonly check: Check;
}

/** The checks that jump to code that discharges the obligation. */
function modelsFor(body: Body, obligation: Obligation): Model[] {
  return body.cfg.nodes.flatMap((jump) => {
    const statement =
      jump.instruction.kind === "goto" && obligation.mayBeDischargedAfter(jump) ? body.around(jump) : undefined;
    const check = statement?.form === "macro" ? readCheck(body, statement) : undefined;
    return statement && check && check.arguments.length > 1 ? { jump, statement, check } : [];
  });
}

/** `CUDA_CHECK` and the model `MPI_CHECK_GOTO` give `CUDA_CHECK_GOTO`, if it takes the same extra arguments. */
function twinOf({ project, layout }: Body, own: Check, model: Model): string {
  const lookup = (name: string): readonly string[] | undefined =>
    project.macros.lookup(layout.path, name, model.statement.span.start)?.parameters;
  const extras = (name: string, base: string): string | undefined => lookup(name)?.slice(lookup(base)?.length).join();
  const { name } = model.check;
  for (let length = name.length - 1; length > 0; length--) {
    const [base, twin] = [name.slice(0, length), own.name + name.slice(length)];
    const isPair = lookup(base) && lookup(twin) && lookup(base)?.length === own.arguments.length;
    if (isPair && extras(twin, own.name) === extras(name, base)) return twin;
  }
  return refuse("the check has no twin that jumps");
}

/** The clean-up copes with the state at the model's jump, so it does here if nothing that it releases differs. */
function requireSameState(
  body: Body,
  obligation: Obligation,
  statement: Statement,
  { jump, statement: other }: Model,
): void {
  const isLater = other.entry.index > statement.entry.index;
  const between = body.nodesOf(
    isLater ? { entry: statement.entry, exit: other.entry } : { entry: other.exit, exit: statement.exit },
  );
  if ((jump.next?.index ?? 0) < statement.exit.index) refuse("the label lies above the check");
  // Another fix of the same round may declare something between the two, unless it sees a jump across there already.
  // What a block declares is not crossed by a jump out of it.
  const { block, siblings } = statement;
  const leavesBlock =
    other.block === block &&
    body.scopeAround(block) === block &&
    (jump.next?.index ?? 0) > (siblings.at(-1)?.exit.index ?? Infinity);
  if (isLater && !body.layout.isC && !leavesBlock && !body.isJumpedOver(statement))
    refuse("the jump might cross a declaration");
  if (!encloses(other.block, statement.syntax)) refuse("the other jump's variables may be out of scope");
  const isSettled = (node: Node): boolean =>
    looksLikeRelease(node) || body.facts.resources.some(({ settledAt }) => settledAt.has(node));
  const mayBeUnset = (): boolean =>
    obligation.discharge({ position: { statement, side: "before" }, nodes: [statement.entry] }).needsInitializer;
  const isAsAtModel =
    isLater &&
    other.block === statement.block &&
    !between.some(({ instruction }) => instruction.kind === "assign" && instruction.target.kind !== "variable");
  if (between.some(isSettled) || (!isAsAtModel && mayBeUnset())) refuse("the clean-up might release something twice");
  const sets = (node: Node): boolean =>
    body.facts.resources.some(({ acquired }) => acquired.node === node) ||
    body.around(node)?.syntax.type === "declaration";
  if (isLater && between.some(sets)) refuse("the jump would skip what the clean-up relies on");
}

/** Gives the label. */
function jumpFrom(
  body: Body,
  obligation: Obligation,
  { kind, node, statement }: Exit,
  models: readonly Model[],
  rewrite: Rewrite,
): string {
  const own = kind === "check" && node.instruction.kind === "return" ? readCheck(body, statement) : undefined;
  const last = own?.arguments.at(-1);
  if (!own || !last) refuse("it is no check that returns");
  const distance = ({ jump }: Model): number => Math.abs(jump.index - node.index);
  return firstAccepted(
    models.toSorted((one, other) => distance(one) - distance(other)),
    (model) => {
      const twin = twinOf(body, own, model);
      requireSameState(body, obligation, statement, model);
      const extras = model.check.arguments.slice(own.arguments.length).map((span) => body.textAt(span));
      rewrite.replace({ start: statement.span.start, end: statement.span.start + own.name.length }, twin);
      rewrite.insert(last.end, `, ${extras.join(", ")}`);
      return model.jump.instruction.kind === "goto" ? model.jump.instruction.label : "";
    },
  );
}

/** An exit that cannot jump keeps the finding, for another fix. Splitting the others too would undo their siblings' jumps. */
export function jumpToCleanup(body: Body, obligation: Obligation, exits: readonly Exit[]): Fix {
  const models = modelsFor(body, obligation);
  const rewrite = new Rewrite(body);
  const labels = exits.flatMap((exit) => unlessRefused(() => jumpFrom(body, obligation, exit, models, rewrite)) ?? []);
  if (labels.length * 2 <= exits.length) refuse("most of its exits cannot jump to code that releases it");
  // The code after the label does more than release this one resource.
  return {
    title: `Jump to \`${[...new Set(labels)].join("`, `")}\` instead of returning`,
    safety: "unsafe",
    edits: rewrite.edits(),
  };
}
