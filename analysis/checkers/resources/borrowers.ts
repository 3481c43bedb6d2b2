/** Evidence that an unresolved function only works with what it is given. */
import type { Context } from "../../engine/context";
import type { Node } from "../../ir/cfg";
import { isCall, placeIn, variableIn } from "../../ir/search";
import { symbolOf } from "../../ir/symbol-names";
import { isKeepingName } from "../../models/naming";
import { isStreamType } from "../../models/streams";
import { baseName } from "../../syntax/declarators";
import type { Acquired } from "./resources";

/**
 * It is passed by value to a function that is not named like one that keeps things, and either the function queues work
 * on a stream, or it is declared to take a pointer to const, or its other callers go on to release what they give it.
 */
export function isKnownToBorrow(
  { summaryProvider }: Context,
  node: Node,
  { symbol, kind, argument }: Acquired,
): boolean {
  // What is given an array of handles may well be there to release them.
  if (!isCall(node) || symbol === "" || placeIn(argument)?.kind === "pointee") return false;
  const { name, role, callee, arguments: values } = node.instruction;
  if (role || isKeepingName(name) || callee.kind === "value" || callee.kind === "api") return false;
  const at = values.findIndex((value) => symbolOf(value) === symbol);
  if (
    at < 0 ||
    values.some((value) => value.kind === "closure" || (value.kind === "address" && symbolOf(value) === symbol))
  )
    return false;
  const isStream = isStreamType(kind.type);
  const takesStream = isStream || values.some((value) => isStreamType(baseName(variableIn(value)?.type)));
  // A method that is given just a stream is mostly a setter.
  if (takesStream && (values.length > 1 || !node.instruction.receiver) && (isStream || kind.space !== undefined))
    return true;
  return summaryProvider.borrowsArgument(node, at);
}
