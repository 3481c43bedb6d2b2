/** Unresolved macros whose names tell what they do. */
import { NONZERO, UNKNOWN } from "../../../ir/cfg";
import {
  asksForNonNull,
  asksForNull,
  hasConditionWord,
  isBranchHintName,
  isLoggerName,
  isThrowingSeverity,
} from "../../../models/naming";
import type { SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";
import { operation, type Typed } from "./expression";

/** Undefined, with nothing emitted, if the name tells nothing. */
export function lowerGuessedCall(
  builder: Builder,
  name: string,
  items: readonly Typed[],
  node: SyntaxNode,
): Typed | undefined {
  const [first, second] = items;
  if (first?.value.kind === "named" && isThrowingSeverity(first.value.name) && isLoggerName(name)) {
    // `LOG(FATAL_THROW)` or `LOG_IF(FATAL_THROW, condition)`.
    const condition = (hasConditionWord(name) ? second?.value : undefined) ?? NONZERO;
    const [whenTrue, whenFalse] = [builder.node(), builder.node()];
    builder.emit({ kind: "branch", condition, whenTrue, whenFalse, handler: whenTrue }, node);
    builder.add(whenTrue);
    builder.emit({ kind: "throw", isRethrow: false }, node);
    builder.jump(builder.handler);
    builder.add(whenFalse);
    return { value: UNKNOWN };
  }
  if (!first || second || node.parent?.type === "expression_statement") return undefined;
  if (isBranchHintName(name)) return first;
  if (asksForNull(name)) return { value: operation("!", first.value) };
  return asksForNonNull(name) ? { value: operation("!", operation("!", first.value)) } : undefined;
}
