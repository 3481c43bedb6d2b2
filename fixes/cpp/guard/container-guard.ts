/** One guard for all elements of a local array or container, where releasing them at each exit would repeat a loop. */
import type { Node } from "../../../analysis/api/ir";
import { captureByReference } from "../../edit/captures";
import { nestingOver } from "../../edit/conditionals";
import { includeStandard } from "../../edit/includes";
import type { Names } from "../../edit/names";
import { covers, isInBlock, outwardFrom, type Statement } from "../../edit/statements";
import { refuse } from "../../refusal";
import type { Exit } from "../exits";
import { chooseRelease } from "../obligations/choose-release";
import { FOREIGN, UNSET } from "../obligations/contents";
import { sweepOf } from "../obligations/elements";
import { localAt } from "../obligations/holder";
import { requireUnchanged, requireVisible } from "../obligations/phrase";
import { quietly } from "../obligations/release-call";
import type { ResourceObligation } from "../obligations/resource-obligation";
import { Rewrite } from "../rewrite";
import { requireRoomForGuard } from "./host-only";
import type { Guard } from "./together";

function isLoop({ syntax, form }: Statement): boolean {
  return form === "written" && /^(?:for|while|do)_/.test(syntax.type);
}

export function guardContainer(obligation: ResourceObligation, exits: readonly Exit[], names: Names): Guard {
  const { ownership } = obligation;
  const { body, holder, acquired, endings } = ownership;
  const { layout } = body;
  const variable = holder.isElement && holder.container ? localAt(body, holder.container.place) : undefined;
  const declaration = variable && body.declarationOf(variable);
  requireRoomForGuard(body, exits);
  if (body.hasLabels) refuse("a jump may cross the guard");
  if (
    !declaration ||
    variable.isReference ||
    declaration.form !== "written" ||
    !isInBlock(declaration) ||
    body.isJumpedOver(declaration)
  )
    refuse("no local container holds it");
  if (acquired.call.via === "subject" || (acquired.call.handle ?? acquired.kind).representation === "struct")
    refuse("nothing tells whether it was acquired");
  if (nestingOver(layout.text, declaration.span.end, acquired.node.span.start).depth > 0)
    refuse("it is acquired under an #if");
  const scope = { entry: declaration.exit, exit: declaration.siblings.at(-1)?.exit ?? declaration.exit };
  // It lets go ahead of the whole loop that releases them, as it could not tell how far that has come.
  const lettings = new Set(
    [...endings]
      .filter((node) => covers(scope, node))
      .map((node) => {
        const inner = outwardFrom(body.statementOf(node)).filter(({ entry }) => covers(scope, entry));
        return inner.findLast(isLoop) ?? body.statementOf(node);
      }),
  );
  if ([...lettings].some((statement) => covers(statement, acquired.node))) refuse("one loop acquires and releases");
  const isDisarmed = (node: Node): boolean => !covers(scope, node) || [...lettings].some(({ entry }) => entry === node);
  const armed = [...body.after([declaration.exit], isDisarmed)].filter((node) => !isDisarmed(node));
  const contents = obligation.contentsAt(armed);
  if (contents & FOREIGN || obligation.overwrites.length > 0)
    refuse("on some path it holds something that is not its own");

  const release = chooseRelease(ownership, ({ variables }) => {
    requireVisible(body, variables, { statement: declaration, side: "after" });
    requireUnchanged(body, variables, declaration.exit);
  });
  const { head, element } = sweepOf(ownership);
  const call = quietly(body, release, element);
  const sweep = layout.controlled(head, release.isNullSafe ? call : layout.controlled(`if (${element})`, call));
  const [deleter, guard] = ["deleter", "guard"].map((word) => names.take(names.extend(variable.name, word)));
  const rewrite = new Rewrite(body);
  if (contents & UNSET) obligation.initialize(rewrite, declaration);
  rewrite.after(declaration, [
    `auto ${deleter} = ${captureByReference([variable, ...release.variables])}(void*) {`,
    ...layout.indented(sweep),
    "};",
    `${body.std}::unique_ptr<void, decltype(${deleter})> ${guard}(&${variable.name}, ${deleter});`,
  ]);
  for (const statement of lettings) rewrite.before(statement, [`${guard}.release();`]);
  return {
    title: `Guard ${obligation.object} with a std::unique_ptr`,
    object: obligation.object,
    owner: "std::unique_ptr",
    safety: obligation.isSafe ? "safe" : "unsafe",
    edits: [...includeStandard(body.project, layout, "memory", body.cfg.outline.span.start), ...rewrite.edits()],
  };
}
