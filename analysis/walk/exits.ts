import { isFailureName } from "../catalog/lookup";
import type { Graph } from "../flow/graph";
import { baseName } from "../syntax/declarators";
import { truthOf } from "./facts";
import type { State } from "./state";

const STATUS_TYPE = /status|result|err|^int$|^ret|code/i;

/** Whether a return tells the caller that something failed. */
export function isErrorExit({ returnType }: Graph, state: State): boolean {
  const { result } = state;
  const truth = result && truthOf(state, result);
  if (result?.kind === "named" && isFailureName(result.name)) return true;
  if (!result || truth === undefined) return state.hasFailed;
  if (result.kind === "named") return state.hasFailed;
  if (result.kind === "fresh" && result.origin === "status") return truth;
  if (result.kind === "constant" && result.value < 0) return true;
  const name = baseName(returnType);
  if (returnType && (returnType.indirections > 0 || /^bool$|_ptr$|^optional$/.test(name))) return !truth;
  if (name === "int" && result.kind !== "constant") return state.hasFailed || (truth && result.kind !== "nonzero");
  if (name === "int" && !truth) return state.hasFailed && state.trail?.before?.step.kind === "fails";
  return STATUS_TYPE.test(name) ? truth : state.hasFailed;
}
