import type { Failure } from "../../analysis/api/database";
import type { TraceStep } from "../finding";

export function failureTrace({ calls }: Failure, failing: string): TraceStep[] {
  return calls.map(({ name, span }, at) => ({
    span,
    message: at < calls.length - 1 ? `${name} is called` : `${name} ${failing}`,
  }));
}
