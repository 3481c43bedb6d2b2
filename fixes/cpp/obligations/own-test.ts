/** The `if` that the code puts around a call, for a fix that makes the call elsewhere. */
import { evaluate, truthOf, type State } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import { encloses, fieldOf } from "../../../analysis/api/syntax";
import { outwardFrom } from "../../edit/statements";
import type { Body } from "../body";
import { sourceOf, spell, type Phrase } from "./phrase";
import { variablesIn } from "./places";

export interface OwnTest extends Phrase {
  truthIn(state: State): boolean | undefined;
}

/** Undefined unless the call is in the first branch of an `if` whose condition is one test with no side effect. */
export function testBefore(body: Body, call: Node): OwnTest | undefined {
  const statement = outwardFrom(body.statementOf(call)).find(
    ({ syntax, form }) => syntax.type === "if_statement" && form === "written",
  );
  const [clause, consequence] = [fieldOf(statement?.syntax, "condition"), fieldOf(statement?.syntax, "consequence")];
  if (!statement || !clause || !consequence || !call.syntax || !encloses(consequence, call.syntax)) return undefined;
  const [test, ...others] = body.nodesOf(statement).filter(({ syntax }) => syntax && encloses(clause, syntax));
  if (test?.instruction.kind !== "branch" || others.length > 0) return undefined;
  const { condition, whenTrue, whenFalse } = test.instruction;
  // A `!` is lowered by swapping the targets, of which the first branch comes first.
  const isNegated = whenFalse.index < whenTrue.index;
  return {
    text: spell(sourceOf(body), fieldOf(clause, "value")),
    variables: variablesIn(condition),
    truthIn: (state) => {
      const truth = truthOf(state, evaluate(state, condition));
      return truth === undefined ? undefined : truth !== isNegated;
    },
  };
}
