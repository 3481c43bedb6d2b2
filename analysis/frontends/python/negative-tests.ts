/** A test may make a call only to see it fail. */
import type { Cfg } from "../../ir/cfg";
import { isFailureName, isSuccessName } from "../../models/naming";
import { EXPECTS_EXCEPTION } from "../../models/python/standard";
import type { SyntaxNode } from "../../syntax/parser";
import { ancestorsOf } from "../../syntax/tree";

function wordsOf({ syntax }: Cfg, node: SyntaxNode | undefined): string[] {
  return node ? syntax.tokensOf(node).map(({ text }) => text) : [];
}

/** It ends the block of a `with pytest.raises(…)`, or the next statement asserts that its status is a failure. */
export function isAssertedToFail(cfg: Cfg, call: SyntaxNode): boolean {
  const statement = ancestorsOf(call).find(({ type }) => type.endsWith("_statement"));
  const block = statement?.parent;
  if (!statement || !block) return false;
  const next = block.children[block.children.indexOf(statement) + 1];
  if (!next) {
    const clause = block.parent?.type === "with_statement" ? block.parent.children[0] : undefined;
    return wordsOf(cfg, clause).some((word) => EXPECTS_EXCEPTION.test(word));
  }
  const status = cfg.syntax.word(statement);
  const [, verb = "", left, operator = "", right = ""] =
    /^(?:assert|self \. assert(Equal|NotEqual|Is|IsNot) \() (\w+) (,|[=!]=|is not|is) (?:\w+ \. )*(\w+)(?: [,)]|$)/.exec(
      wordsOf(cfg, next).join(" "),
    ) ?? [];
  const isDenied = /not|!=/i.test(verb + operator);
  return left === status && (isDenied ? isSuccessName(right) : isFailureName(right));
}
