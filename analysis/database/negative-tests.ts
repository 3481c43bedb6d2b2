/** A test may make a call only to see it fail. */
import type { Cfg, Node } from "../ir/cfg";
import { isCudaName } from "../models/lookup";
import { isBadHandleName } from "../models/naming";
import { ancestorsOf } from "../syntax/tree";

/** A test makes the mistake on purpose: `EXPECT_EQ(cudaFree(block), cudaErrorInvalidValue)`. */
export function isExpectedToFail({ syntax }: Cfg, node: Node): boolean {
  const statement = ancestorsOf(node.syntax).find(({ type }) =>
    /^(?:condition_clause|expression_statement|declaration)$/.test(type),
  );
  return (statement ? syntax.tokensOf(statement) : []).some(
    ({ text, macro }) => !macro && isBadHandleName(text) && isCudaName(text),
  );
}
