/** A test may make a call only to see it fail. */
import { isPythonCfg } from "../frontends/python/notes";
import type { Cfg, Node } from "../ir/cfg";
import { EXPECT_A_THROW } from "../models/frameworks";
import { isCudaName } from "../models/lookup";
import { isBadHandleName, isFailureName, isSuccessName } from "../models/naming";
import type { SyntaxNode } from "../syntax/parser";
import { ancestorsOf } from "../syntax/tree";

function wordsOf({ syntax }: Cfg, node: SyntaxNode | undefined): string[] {
  return node ? syntax.tokensOf(node).map(({ text }) => text) : [];
}

/** The test passes only if the call acquires nothing. */
export function isExpectedToAcquireNothing(cfg: Cfg, { syntax: call }: Node): boolean {
  if (!call) return false;
  if (isPythonCfg(cfg)) return isRefusedInPython(cfg, call);
  const { outer } = cfg.syntax.token(call.first);
  const first = cfg.syntax.tokens.find((token) => token.outer.start === outer.start);
  return EXPECT_A_THROW.includes(first?.macro?.name ?? "");
}

/** It ends the block of a `with pytest.raises(…)`, or the next statement asserts that its status is a failure. */
function isRefusedInPython(cfg: Cfg, call: SyntaxNode): boolean {
  const statement = ancestorsOf(call).find(({ type }) => type.endsWith("_statement"));
  const block = statement?.parent;
  if (!statement || !block) return false;
  const next = block.children[block.children.indexOf(statement) + 1];
  if (!next) {
    const clause = block.parent?.type === "with_statement" ? block.parent.children[0] : undefined;
    return wordsOf(cfg, clause).some((word) => /^(?:raises|assertRaises\w*)$/.test(word));
  }
  const status = cfg.syntax.word(statement);
  const [, verb = "", left, operator = "", right = ""] =
    /^(?:assert|self \. assert(Equal|NotEqual|Is|IsNot) \() (\w+) (,|[=!]=|is not|is) (?:\w+ \. )*(\w+)(?: [,)]|$)/.exec(
      wordsOf(cfg, next).join(" "),
    ) ?? [];
  const isDenied = /not|!=/i.test(verb + operator);
  return left === status && (isDenied ? isSuccessName(right) : isFailureName(right));
}

/** A test makes the mistake on purpose: `EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue)`. */
export function isExpectedToFail({ syntax }: Cfg, node: Node): boolean {
  const statement = ancestorsOf(node.syntax).find(({ type }) =>
    /^(?:condition_clause|expression_statement|declaration)$/.test(type),
  );
  return (statement ? syntax.tokensOf(statement) : []).some(
    ({ text, macro }) => !macro && isBadHandleName(text) && isCudaName(text),
  );
}
