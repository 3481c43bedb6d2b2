/** The calls of a CUTLASS operator, whose templates are not instantiated and whose stream has a default. */
import { argumentsOf, type Local } from "../../../analysis/api/database";
import { isCall, type CallNode } from "../../../analysis/api/ir";
import { DEVICE_OPERATOR } from "../../../analysis/api/models";
import type { Source } from "../../common/expressions";
import type { Report } from "../../rule";
import { isDefaultStream } from "./streams";

function callsOf(source: Source, method: string): { node: CallNode; object: Local }[] {
  return source.cfg.nodes.filter(isCall).flatMap((node) => {
    const call = source.methodCall(node.syntax);
    const object = call?.name === method ? source.local(call.object) : undefined;
    return object ? { node, object } : [];
  });
}

function operatorCalls(source: Source, method: string): { node: CallNode; object: Local }[] {
  const operators = callsOf(source, DEVICE_OPERATOR.test).map(({ object }) => object);
  return operators.length > 0 ? callsOf(source, method).filter(({ object }) => operators.includes(object)) : [];
}

export function runsWithoutStream(source: Source): CallNode[] {
  return operatorCalls(source, DEVICE_OPERATOR.run).flatMap(({ node }) =>
    argumentsOf(node.syntax).length === 0 ? node : [],
  );
}

/** Only some kernels have a workspace to clear, and the text does not tell which. */
export function setUpsWithoutStream(source: Source): Report[] {
  const runs = operatorCalls(source, DEVICE_OPERATOR.run);
  return operatorCalls(source, DEVICE_OPERATOR.setUp).flatMap(({ node, object }): Report[] => {
    const [, workspace, ...rest] = argumentsOf(node.syntax);
    const run = runs.find((one) => one.object === object && one.node.index > node.index)?.node;
    const [stream, ...others] = argumentsOf(run?.syntax);
    if (!run || !workspace || source.constant(workspace) === 0 || rest.length > 0) return [];
    if (others.length > 0 || isDefaultStream(source, stream)) return [];
    return [
      {
        span: node.span,
        symbol: node.instruction.name,
        severity: "info",
        message: `If \`${object.name}\` has a workspace to clear, it does so on the default stream, but it runs on ${source.quote(stream)}`,
        trace: [{ span: run.span, message: "If this stream is non-blocking, the kernel can overtake the clearing" }],
      },
    ];
  });
}
