/** A status inside an object whose class is out of sight. What the object answers depends on it, in some unknown way. */
import { isCudaName } from "../catalog/lookup";
import { baseName, looksLikeMacro } from "../syntax/declarators";
import type { Builder } from "./builder";
import type { Value } from "./graph";
import { operation, type Targets, type Typed } from "./lower-expression";
import { isStatusObject } from "./lower-result";
import { apiOf, valuesGivenTo, variableIn } from "./search";

const STATUS_TYPE = /(?:error|status|result)(?:_t)?$/i;

/** By its type, or else by the library call that gave it. */
export function isStatus({ graph }: Builder, { value, type }: Typed): boolean {
  const name = baseName(type?.type);
  if (type) return type.category === "plain" && isCudaName(name) && STATUS_TYPE.test(name);
  const variable = variableIn(value);
  const source = variable?.role === "local" ? variableIn(valuesGivenTo(graph, variable)[0]) : variable;
  if (source?.role !== "temporary") return false;
  const call = graph.nodes.findLast(({ instruction }) => instruction.kind === "call" && instruction.result === source);
  return call !== undefined && apiOf(call)?.library.status !== undefined;
}

/**
 * A type out of sight may be another name for a status, or a class that is true on success. Code that leaves where the
 * value is false, as `if (!result) return;` does, speaks for the class.
 */
export function asTested({ value, type }: Typed, { whenFalse, handler }: Targets): Value {
  if (handler !== whenFalse || !/^(?:local|temporary)$/.test(variableIn(value)?.role ?? "")) return value;
  const mayBeClass = type?.category === "foreign" && !isStatusObject(type) && !looksLikeMacro(baseName(type.type));
  return mayBeClass ? operation("asBool", value) : value;
}
