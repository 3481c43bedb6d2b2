/** A function's control-flow graph, and the types in it. */
export { inferredTypes, withoutParentheses } from "../frontends/cpp/lower/expression";
export { insideOf, viewpointOf } from "../frontends/cpp/resolve/symbols";
export { isNumber, Types, type KnownType } from "../frontends/cpp/resolve/types";
export { BUILT_IN_PATH, CONFIGURED_PATH } from "../frontends/cpp/resolve/well-known-macros";
export { successors, type Cfg, type Instruction, type Node, type Place, type Value, type Variable } from "../ir/cfg";
export { Liveness } from "../ir/liveness";
export { isMain, TOP_LEVEL } from "../ir/main";
export {
  apiOf,
  baseOf,
  callBehind,
  cudaApiOf,
  isCall,
  isDiscarded,
  isLaunch,
  isRepetition,
  memberAt,
  partsOf,
  pathKey,
  placeIn,
  reachable,
  rootPlace,
  valuesGivenTo,
  valuesIn,
  variableIn,
  withLambdas,
  type CallNode,
} from "../ir/search";
