/** A status inside an object whose class is unresolved. What the object answers depends on it, in some unknown way. */
import type { Value } from "../../../ir/cfg";
import { apiOf, valuesGivenTo, variableIn } from "../../../ir/search";
import { isCudaName } from "../../../models/lookup";
import { isErrorTypeName, isStatusTypeName } from "../../../models/naming";
import { looksLikeMacro } from "../../../models/words";
import { baseName } from "../../../syntax/declarators";
import type { Builder } from "./builder";
import { operation, type Targets, type Typed } from "./expression";
import { isStatusObject } from "./result";

/** By its type, or else by the library call that gave it. */
export function isStatus({ cfg }: Builder, { value, type }: Typed): boolean {
  const name = baseName(type?.type);
  if (type) return type.category === "plain" && isCudaName(name) && isStatusTypeName(name);
  const variable = variableIn(value);
  const source = variable?.role === "local" ? variableIn(valuesGivenTo(cfg, variable)[0]) : variable;
  if (source?.role !== "temporary") return false;
  const call = cfg.nodes.findLast(({ instruction }) => instruction.kind === "call" && instruction.result === source);
  return call !== undefined && apiOf(call)?.library.status !== undefined;
}

/**
 * An unresolved type may be another name for a status, or a class that is true on success. Code that leaves where the
 * value is false, as `if (!result) return;` does, speaks for the class. Where neither side leaves, only a type that is
 * named like an error is taken for a status.
 */
export function asTested({ value, type }: Typed, { whenFalse, handler }: Targets): Value {
  const name = baseName(type?.type);
  const readsAsStatus = handler ? handler !== whenFalse : isErrorTypeName(name) || name.endsWith("_t");
  if (readsAsStatus || !/^(?:local|temporary)$/.test(variableIn(value)?.role ?? "")) return value;
  const mayBeClass = type?.category === "foreign" && !isStatusObject(type) && !looksLikeMacro(name);
  return mayBeClass ? operation("asBool", value) : value;
}
