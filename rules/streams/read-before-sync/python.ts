import { reachedBefore, waits } from "../../../analysis/api/database";
import { cudaApiOf, isCall, pathKey, type Node } from "../../../analysis/api/ir";
import { directionNamed } from "../../../analysis/api/models";
import {
  boundCallsIn,
  rootVariable,
  textOf,
  writtenArgument,
  type BoundCall,
  type PythonCode,
} from "../../common/bound-calls";
import type { Report } from "../../rule";
import { reads, rebinds } from "../buffers";
import { isCaptured } from "../captures";

/** Any code that is not the bindings' or a built-in may wait, as `stream.synchronize()` does. */
function mayWait(node: Node): boolean {
  const api = cudaApiOf(node);
  return api ? waits(api) : isCall(node) && node.instruction.callee.kind !== "borrower";
}

function afterCopy(code: PythonCode, copy: BoundCall): Report[] {
  const { node, api, given } = copy;
  const kind = given("direction");
  const direction = api.direction ?? directionNamed(kind?.kind === "named" ? kind.name : "");
  const target = rootVariable(given("destination"));
  const written = textOf(code, writtenArgument(copy, "destination"));
  const isWhole = target && [target.name, `${target.name}.ctypes.data`].includes(written);
  if (!api.isAsynchronous || direction !== "deviceToHost" || !isWhole || isCaptured(code.cfg, node)) return [];
  const buffer = `${pathKey({ kind: "variable", variable: target })}*`;
  const isBarrier = (other: Node): boolean => rebinds(other, buffer) || mayWait(other);
  // An attribute, such as its shape, is no part of what the copy fills.
  const isIndexed = ({ syntax }: Node): boolean => textOf(code, syntax).includes(`${target.name}[`);
  const isRead = (other: Node): boolean => !cudaApiOf(other) && reads(other, buffer) && isIndexed(other);
  return reachedBefore(code, node, isBarrier, isRead)
    .slice(0, 1)
    .map(({ span }) => ({
      span,
      symbol: target.name,
      message: `The copy to \`${target.name}\` may not have finished here: nothing has waited for its stream`,
      trace: [{ span: node.span, message: `${node.instruction.name} only queues the copy` }],
    }));
}

export function earlyReadsInPython(code: PythonCode): Report[] {
  return boundCallsIn(code).flatMap((call) => (call.api.action === "copy" ? afterCopy(code, call) : []));
}
