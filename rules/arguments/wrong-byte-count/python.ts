import { isWideElementType } from "../../../analysis/api/models";
import { descendantsOf, fieldOf } from "../../../analysis/api/syntax";
import {
  boundCallsIn,
  replacing,
  rootVariable,
  textOf,
  writtenArgument,
  type BoundCall,
  type PythonCode,
} from "../../common/bound-calls";
import type { Report } from "../../rule";

/** The `size` or the length of an array that the function makes with elements of several bytes. */
function report(code: PythonCode, call: BoundCall): Report[] {
  const { syntax } = code.cfg;
  const count = writtenArgument(call, "byteCount");
  const [, sized, measured] = /^(?:(\w+)\.size|len\((\w+)\))$/.exec(textOf(code, count)) ?? [];
  const array = sized ?? measured;
  const isCopied = [call.given("destination"), call.given("source")].some((side) => rootVariable(side)?.name === array);
  if (array === undefined || !isCopied) return [];
  const [definition, ...others] = descendantsOf(syntax.root).filter(
    (node) => node.type === "assignment" && textOf(code, fieldOf(node, "left")) === array,
  );
  const value = fieldOf(definition, "right");
  // The type is the last thing that the call is given, as in `zeros(n, dtype=float32)` and `x.astype(float32)`.
  const isWide = value?.type === "call" && isWideElementType(syntax.token(value.last - 1).text);
  if (!definition || others.length > 0 || !isWide) return [];
  const { name } = call.node.instruction;
  return [
    {
      span: call.node.span,
      symbol: name,
      impact: "high",
      message: `${name}: \`${textOf(code, count)}\` counts elements, but the call takes bytes`,
      trace: [{ span: syntax.span(definition), message: "Each of its elements has several bytes" }],
      planFixes: () => replacing(code, "Take its size in bytes", count, `${array}.nbytes`),
    },
  ];
}

export function elementCountsInPython(code: PythonCode): Report[] {
  return boundCallsIn(code).flatMap((call) => report(code, call));
}
