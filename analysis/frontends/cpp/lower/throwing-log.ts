import { NONZERO } from "../../../ir/cfg";
import { wordsOf } from "../../../syntax/declarators";
import type { SyntaxNode } from "../../../syntax/parser";
import { isThrowingSeverity } from "../preprocess/logging";
import type { Builder } from "./builder";
import type { Typed } from "./expression";

/**
 * `LOG(FATAL_THROW)` or `LOG_IF(FATAL_THROW, condition)`, where the logging library is unresolved. False, with nothing
 * emitted, for any other call.
 */
export function lowerThrowingLog(builder: Builder, name: string, items: readonly Typed[], node: SyntaxNode): boolean {
  const [severity, second] = items;
  if (severity?.value.kind !== "named" || !isThrowingSeverity(severity.value.name)) return false;
  const words = wordsOf(name);
  if (!words.some((word) => word.endsWith("log"))) return false;
  const condition = (words.includes("if") ? second?.value : undefined) ?? NONZERO;
  const [whenTrue, whenFalse] = [builder.node(), builder.node()];
  builder.emit({ kind: "branch", condition, whenTrue, whenFalse, handler: whenTrue }, node);
  builder.add(whenTrue);
  builder.emit({ kind: "throw", isRethrow: false }, node);
  builder.jump(builder.handler);
  builder.add(whenFalse);
  return true;
}
