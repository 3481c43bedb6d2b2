import { reachedBefore, stretchAfter } from "../../../analysis/api/database";
import { isCall, pathKey, placeIn, type Node, type Value } from "../../../analysis/api/ir";
import { isCaptureName, isStrictMode } from "../../../analysis/api/models";
import { boundCallsIn, constantIn, type BoundCall, type PythonCode } from "../../common/bound-calls";
import type { Report } from "../../rule";
import { captureRole } from "../captures";
import { spoilsCapture } from "./illegal";

function keyOf(value: Value | undefined): string | undefined {
  const place = placeIn(value);
  return place && pathKey(place);
}

function reportsIn(code: PythonCode, calls: readonly BoundCall[], { node: open }: BoundCall): Report[] {
  const [stream, mode] = [open.instruction.arguments[0], open.instruction.arguments.at(-1)];
  const changesMode = calls.some(({ api }) => api.setting?.role === "exchange");
  const isStrict = mode?.kind === "named" && isStrictMode(mode.name) && !changesMode;
  const mayClose = (node: Node): boolean => isCall(node) && node !== open && isCaptureName(node.instruction.name);
  const end = Math.max(...[...stretchAfter(open, mayClose).barriers].map(({ index }) => index));
  const illegal = calls.filter(({ node, api, given }) => {
    const isOnCapturedStream = keyOf(stream) !== undefined && keyOf(given("stream")) === keyOf(stream);
    const isGivenNull = constantIn(node.instruction.arguments[0]) === 0;
    return (
      open.index < node.index && node.index < end && spoilsCapture(api, { isStrict, isOnCapturedStream, isGivenNull })
    );
  });
  return reachedBefore(code, open, mayClose, (node) => illegal.some((call) => call.node === node))
    .filter(isCall)
    .map(({ span, instruction: { name } }) => ({
      span,
      symbol: name,
      message: `${name} fails while the stream is captured, and spoils the capture`,
      trace: [{ span: open.span, message: "The capture begins here" }],
    }));
}

export function illegalCallsInPython(code: PythonCode): Report[] {
  const calls = boundCallsIn(code);
  return calls.filter(({ node }) => captureRole(node) === "open").flatMap((open) => reportsIn(code, calls, open));
}
