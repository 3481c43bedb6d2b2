/** A call with its arguments evaluated, and the values that stand for its outcome. */
import type { Call, Node } from "../ir/cfg";
import { operate } from "./constraints";
import type { Context } from "./context";
import { conjure, isVolatile, statusIn, UNKNOWN, type SymbolicValue } from "./symbolic-values";

export interface CallSite {
  readonly context: Context;
  readonly node: Node;
  readonly call: Call;
  readonly symbolicValues: readonly SymbolicValue[];
}

export function argumentOf({ symbolicValues }: CallSite, at: number | undefined): SymbolicValue {
  return symbolicValues[at ?? -1] ?? UNKNOWN;
}

export function statusOf({ node, call }: CallSite): SymbolicValue {
  return conjure(node.index, "status", "status", {
    failure: { kind: "fails", span: node.span, name: call.name, node },
  });
}

/** The same call with the same arguments is taken to give the same result, which keeps repeated tests in step. */
export function resultOf({ node, call, symbolicValues }: CallSite, receiver: SymbolicValue | undefined): SymbolicValue {
  const isOutput = symbolicValues.some(({ kind }) => kind === "address");
  const symbolic = operate(`${call.name}()`, receiver ? [receiver, ...symbolicValues] : symbolicValues);
  if (!isOutput && !isVolatile(symbolic) && call.name !== "") return symbolic;
  // As in `toStatus(status, "what")`, whose result is then tested.
  const status = call.callee.kind === "unknown" ? symbolicValues.find(statusIn) : undefined;
  return status ? operate(`${call.name}()`, [status]) : conjure(node.index, "result", "value");
}
