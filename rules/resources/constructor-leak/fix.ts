/** Members that own their handles, beside the fixes that undo the constructor's work. */
import { CPP, verdictsOf, type Lost, type RuleContext } from "../../../analysis/api/database";
import { Body } from "../../../fixes/cpp/body";
import { ownMembers } from "../../../fixes/cpp/member/owner";
import { changedLines } from "../../../fixes/edit/changed-lines";
import type { Fix } from "../../../fixes/fix";
import { unlessRefused } from "../../../fixes/refusal";
import { repairsFor } from "../../common/repairs";
import { withoutSuppressed } from "../../common/suppressions";

function ownersFor(context: RuleContext, lost: Lost): Fix | undefined {
  const spanOf = ({ resource }: Lost) => resource.acquired.node.span;
  const isShown = (one: Lost): boolean =>
    withoutSuppressed(CPP, context.text, [{ rule: "constructor-leak", span: spanOf(one) }]).length > 0;
  const fixFor = (some: readonly Lost[]): Fix | undefined =>
    unlessRefused(() =>
      ownMembers(
        new Body(context),
        some.map(({ resource }) => resource.acquired),
      ),
    );
  const others = verdictsOf(context, "unfinished").filter((one) => one.resource !== lost.resource && isShown(one));
  const fix = fixFor([lost, ...others]);
  return fix && others.length > 0
    ? { ...fix, joint: { others: others.map(spanOf), alone: () => fixFor([lost]) } }
    : fix;
}

/** The owners come first where they change no more lines than the first of the others. */
export function constructorFixes(context: RuleContext, lost: Lost): readonly Fix[] {
  const { project, facts } = context;
  const repairs = repairsFor(context, lost.resource);
  const owners = project.languageOf(facts.cfg) === CPP ? ownersFor(context, lost) : undefined;
  if (!owners) return repairs;
  const isShorter = !repairs[0] || changedLines(project, owners) <= changedLines(project, repairs[0]);
  return isShorter ? [owners, ...repairs] : [...repairs, owners];
}
