import { TOP_LEVEL } from "../../../analysis/api/ir";
import { choosesDevice, queriedDevice } from "../../../analysis/api/models";
import { boundCallsIn, constantIn, type PythonCode } from "../../common/bound-calls";
import type { Report } from "../../rule";

export function literalDevicesInPython(code: PythonCode): Report[] {
  const { cfg, text } = code;
  // The bindings return what C writes through its first arguments, and the device is the last.
  const node = boundCallsIn(code).find(
    (call) => queriedDevice(call.api) !== undefined && constantIn(call.node.instruction.arguments.at(-1)) === 0,
  )?.node;
  if (!node || cfg.outline.name === TOP_LEVEL || text.includes("__main__")) return [];
  if (cfg.syntax.tokens.some((token) => choosesDevice(token.text))) return [];
  const { name } = node.instruction;
  return [
    {
      span: node.span,
      symbol: name,
      cause: name,
      message: `${name} is given device 0, whichever device is current`,
      trace: [{ span: cfg.outline.nameSpan, message: "Its caller may work on another device" }],
    },
  ];
}
