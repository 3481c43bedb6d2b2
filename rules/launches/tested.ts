/** What a function has tested by the time of a launch. */
import { isAssertionName } from "../../analysis/api/models";
import { descendantsOf, fieldOf, type SyntaxNode } from "../../analysis/api/syntax";
import type { Source } from "../common/expressions";

const TESTS = /^(?:if_statement|conditional_expression|switch_statement|while_statement)$/;

/** The conditions before a node, those of assertions too. */
function conditionsBefore({ cfg }: Source, node: SyntaxNode | undefined): SyntaxNode[] {
  return descendantsOf(cfg.syntax.root).flatMap((test) =>
    TESTS.test(test.type) && test.first < (node?.first ?? 0) ? (fieldOf(test, "condition") ?? []) : [],
  );
}

/** The calls before a node that may be assertions whose macros were not found. */
function assertionsBefore(source: Source, node: SyntaxNode | undefined): SyntaxNode[] {
  return descendantsOf(source.cfg.syntax.root).filter(
    (call) =>
      call.type === "call_expression" &&
      call.last < (node?.first ?? 0) &&
      isAssertionName(source.cfg.syntax.word(call)),
  );
}

export function testsBefore(source: Source, node: SyntaxNode | undefined): SyntaxNode[] {
  return [...conditionsBefore(source, node), ...assertionsBefore(source, node)];
}
