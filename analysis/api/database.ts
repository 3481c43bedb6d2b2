/** The project, and what the analysis has found in its functions. */
export { afterCall, allNodesAfter, nodesAfter } from "../checkers/failure";
export type { LateUse } from "../checkers/use-after-release/lifetimes";
export { hazardAtExit } from "../database/at-exit";
export { someCaller } from "../database/callers";
export type { CfgContext, FileContext, FunctionContext, PythonContext, RuleContext } from "../database/contexts";
export { hasImplicitCopy } from "../database/copying";
export { creationAt, type Creation } from "../database/creations";
export { globalsIn, mayDeclareOwner, touchesCuda } from "../database/cuda-files";
export { failuresIn, isNoexcept, type Failure } from "../database/failures";
export type { SkippedFunction } from "../database/front-end";
export { fillingsOf, type Filling } from "../database/holders";
export { lastErrorChecksIn, mayReadLastError } from "../database/last-error";
export { leadsToCudaCall } from "../database/leads";
export { isLostOnError, verdictsOf, type Forgotten, type Lost } from "../database/leak-verdicts";
export { statusCallOf } from "../database/library-calls";
export { lifetimesAtWorstIn, lifetimesIn } from "../database/lifetimes";
export { mayWrapCall, wrappedCallsIn, type WrappedCall } from "../database/macro-uses";
export { isExpectedToFail } from "../database/negative-tests";
export { ownerMadeBy, releasesCuda } from "../database/owners";
export { perProject } from "../database/per-project";
export { probeCheck, type Ending } from "../database/probe";
export { Project } from "../database/project";
export { mayBeSynchronised, runsOnOneThread, threadEntriesOf } from "../database/threads";
export { endsProcess, endsProcessOnThrow, mayBeKeptApart } from "../database/unresolved-control";
export { LOGGING_NAME, RELEASING_NAME } from "../engine/call";
export { truthOf } from "../engine/constraints";
export type { Context } from "../engine/context";
export { isErrorExit } from "../engine/exits";
export type {
  ChangeFacts,
  Exit,
  FunctionFacts,
  Loss,
  Move,
  NullStringUse,
  ResourceFacts,
} from "../engine/function-facts";
export { evaluate, locate } from "../engine/memory";
export { reachableFrom, Survivors } from "../engine/reach";
export { symbolOf } from "../engine/resources";
export { State, type Acquired, type Change, type Resource } from "../engine/state";
export { createContext } from "../engine/summarize";
export { pointersIn, type Location, type SymbolicValue } from "../engine/symbolic-values";
export { eventsSince, type TraceEvent } from "../engine/trace";
export { CPP } from "../frontends/cpp/language";
export type { CfgOf, Comment, LanguageId, PerLanguage, SourceLanguage } from "../frontends/language";
export { CUDA_TEXT, isHeader } from "../index/files";
export { fileName, keys } from "../index/name-index";
