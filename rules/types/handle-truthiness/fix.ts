import { afterCall, nodesAfter, type PythonContext } from "../../../analysis/api/database";
import { apiOf, isCall, type Node } from "../../../analysis/api/ir";
import { MAY_GIVE_NULL, type NullTest, type Shape } from "../../../analysis/api/python";
import { encloses, userOf, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { Source } from "../../../fixes/python/source";

/** The expression that the new test replaces, and whether that is true of a null handle. */
function testAround(source: Source, { how, operand }: NullTest): { whole: SyntaxNode; asksIfNull: boolean } {
  const user = userOf(operand) ?? operand;
  if (how !== "truth") return { whole: user, asksIfNull: !/!=|\bnot\b/.test(source.textOf(user)) };
  return user.type === "not_operator" ? { whole: user, asksIfNull: true } : { whole: operand, asksIfNull: false };
}

/** A call that fails gives `None`, of which `int` raises. */
function mayHaveFailed({ project, cfg }: PythonContext, { operand }: NullTest): boolean {
  const queries = cfg.nodes.filter((node) => MAY_GIVE_NULL.has(apiOf(node)?.name ?? ""));
  const isReached = (query: Node): boolean => {
    const after = isCall(query) ? nodesAfter(cfg, project.summaryProvider, afterCall(query, "failure")) : undefined;
    return (
      !after ||
      [...after].some(
        (node) =>
          node.instruction.kind !== "skip" &&
          !cfg.notes.inlined.has(node) &&
          node.syntax !== undefined &&
          encloses(node.syntax, operand) &&
          node.index > query.index,
      )
    );
  };
  return queries.some(isReached);
}

export function testAsInteger(context: PythonContext, test: NullTest, { mayBeNone }: Shape): Fix[] {
  const source = new Source(context);
  const { whole, asksIfNull } = testAround(source, test);
  const handle = source.textOf(test.operand);
  const isSimple = /^[\w.]+$/.test(handle);
  const needsNoneTest = test.how === "none" || mayBeNone || mayHaveFailed(context, test);
  const isChain = whole.type === "comparison_operator" && whole.children.length > 2;
  if (test.isKept || isChain || (needsNoneTest && !isSimple) || source.defines("int")) return [];
  const integer = `int(${handle}) ${asksIfNull ? "==" : "!="} 0`;
  const either = asksIfNull ? `${handle} is None or ${integer}` : `${handle} is not None and ${integer}`;
  const outer = whole.parent?.type ?? "";
  const isBare = /_statement$|_clause$|^(?:parenthesized_expression|argument_list|assignment)$/.test(outer);
  const text = !needsNoneTest ? integer : isBare ? either : `(${either})`;
  return [{ title: `Test ${integer}`, safety: "safe", edits: [{ ...source.spanOf(whole), text }] }];
}
