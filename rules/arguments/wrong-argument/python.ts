import { boundCallsIn, constantIn, type BoundCall, type PythonCode } from "../../common/bound-calls";
import type { Report } from "../../rule";
import { repeatsOneByte } from "./bytes";

function faultOf({ api, given }: BoundCall): string | undefined {
  if (api.action !== "fill" || !given("value") || !given("byteCount")) return undefined;
  const [value, count] = [constantIn(given("value")), constantIn(given("byteCount"))];
  if (count === 0 && value !== 0) return "fills no bytes: its value and its count are swapped";
  return value === undefined || repeatsOneByte(value)
    ? undefined
    : `writes only the low byte of ${value}, to every byte`;
}

export function wrongFillsInPython(code: PythonCode): Report[] {
  return boundCallsIn(code).flatMap((call) => {
    const { span, instruction } = call.node;
    const fault = faultOf(call);
    const trace = [{ span, message: "It takes a byte, and then a count of bytes" }];
    return fault ? { span, symbol: instruction.name, message: `${instruction.name} ${fault}`, trace } : [];
  });
}
