/** A C++ function's copies, allocations and launches, the expressions in them, and what is known of their limits. */
export { argumentsOf, Expressions, isTypeParameter } from "../database/expressions/expressions";
export { isPreprocessorTest, type Local } from "../database/expressions/locals";
export { extentsOf, kernelParameters, kernelsOf, launchesIn, type Launch } from "../database/operations/launches";
export { memoryOf, type Memory } from "../database/operations/memory-spaces";
export {
  calleesOf,
  mayHaveOperations,
  operationAt,
  operationsIn,
  type Operation,
} from "../database/operations/operations";
export { reachedBefore, stretchAfter } from "../database/operations/paths";
export { isTensor, takesTensor } from "../database/operations/tensors";
export { mayWait, waits } from "../database/operations/waits";
export * from "../models/default-stream";
export * from "../models/devices";
export * from "../models/launch-limits";
export * from "../models/transfers";
export { isAssertionName } from "../models/naming";
