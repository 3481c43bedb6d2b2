/** A test may make a call only to see it fail. */
import { isCudaName, isFailureName, isSuccessName } from "../analysis/catalog/lookup";
import type { Graph, Node } from "../analysis/flow/graph";
import { EXPECT_A_THROW } from "../analysis/project/well-known-macros";
import { isPythonGraph } from "../analysis/python/notes";
import type { SyntaxNode } from "../analysis/syntax/parser";
import { ancestorsOf } from "../analysis/syntax/tree";

function wordsOf({ syntax }: Graph, node: SyntaxNode | undefined): string[] {
  return node ? syntax.tokensOf(node).map(({ text }) => text) : [];
}

/** The test passes only if the call acquires nothing. */
export function isExpectedToAcquireNothing(graph: Graph, { syntax: call }: Node): boolean {
  if (!call) return false;
  if (isPythonGraph(graph)) return isRefusedInPython(graph, call);
  const { outer } = graph.syntax.token(call.first);
  const first = graph.syntax.tokens.find((token) => token.outer.start === outer.start);
  return EXPECT_A_THROW.includes(first?.macro?.name ?? "");
}

/** It ends the block of a `with pytest.raises(…)`, or the next statement asserts that its status is a failure. */
function isRefusedInPython(graph: Graph, call: SyntaxNode): boolean {
  const statement = ancestorsOf(call).find(({ type }) => type.endsWith("_statement"));
  const block = statement?.parent;
  if (!statement || !block) return false;
  const next = block.children[block.children.indexOf(statement) + 1];
  if (!next) {
    const clause = block.parent?.type === "with_statement" ? block.parent.children[0] : undefined;
    return wordsOf(graph, clause).some((word) => /^(?:raises|assertRaises\w*)$/.test(word));
  }
  const status = graph.syntax.word(statement);
  const [, verb = "", left, operator = "", right = ""] =
    /^(?:assert|self \. assert(Equal|NotEqual|Is|IsNot) \() (\w+) (,|[=!]=|is not|is) (?:\w+ \. )*(\w+)(?: [,)]|$)/.exec(
      wordsOf(graph, next).join(" "),
    ) ?? [];
  const isDenied = /not|!=/i.test(verb + operator);
  return left === status && (isDenied ? isSuccessName(right) : isFailureName(right));
}

/** A test makes the mistake on purpose: `EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue)`. */
export function isExpectedToFail({ syntax }: Graph, node: Node): boolean {
  const statement = ancestorsOf(node.syntax).find(({ type }) =>
    /^(?:condition_clause|expression_statement|declaration)$/.test(type),
  );
  return (statement ? syntax.tokensOf(statement) : []).some(
    ({ text, macro }) => !macro && /invalid_?(?:value|handle|resource|device_?pointer)/i.test(text) && isCudaName(text),
  );
}
