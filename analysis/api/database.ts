/** The project, and what the analysis has found in its functions. */
export { afterCall, allNodesAfter, nodesAfter } from "../checkers/failure";
export type { NullStringUse } from "../checkers/error-string/checker";
export type { FunctionFacts, Move } from "../checkers/function-facts";
export type { Loss, ResourceFacts } from "../checkers/resources/losses";
export { held, resourceAt, resourcesIn, type Acquired, type Resource } from "../checkers/resources/resources";
export { Survivors } from "../checkers/resources/survivors";
export { changesOn, isCapturing, isSaved, type Change } from "../checkers/saved-state/changes";
export { changesIn } from "../checkers/saved-state/summaries";
export type { ChangeFacts } from "../checkers/saved-state/unrestored";
export type { LateUse } from "../checkers/use-after-release/checker";
export { hazardAtExit } from "../database/at-exit";
export { someCaller } from "../database/callers";
export type { CfgContext, FileContext, FunctionContext, PythonContext, RuleContext } from "../database/contexts";
export { hasImplicitCopy } from "../database/copying";
export { creationAt, type Creation } from "../database/creations";
export { globalsIn, mayDeclareOwner, touchesCuda } from "../database/cuda-files";
export { argumentsOf, Expressions, isTypeParameter } from "../database/expressions/expressions";
export { isPreprocessorTest, type Local } from "../database/expressions/locals";
export { failuresIn, isNoexcept, type Failure } from "../database/failures";
export type { SkippedFunction } from "../database/front-end";
export { fillingsOf, type Filling } from "../database/holders";
export { lastErrorChecksIn, mayReadLastError } from "../database/last-error";
export { isLostOnError, verdictsOf, type Forgotten, type Lost } from "../database/leak-verdicts";
export { statusCallOf } from "../database/library-calls";
export { lifetimesAtWorstIn, lifetimesIn } from "../database/lifetimes";
export { mayWrapCall, wrappedCallsIn, type WrappedCall } from "../database/macro-uses";
export { isExpectedToFail } from "../database/negative-tests";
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
export { ownerMadeBy, releasesCuda } from "../database/owners";
export { calleeToken, ownSpelling, spellingBeside, writtenCallee } from "../database/own-spelling";
export { perProject } from "../database/per-project";
export { probeCheck, type Ending } from "../database/probe";
export { definesMain, isBoundedByProcess } from "../database/process-lifetime";
export { Project } from "../database/project";
export { runtimeAt } from "../database/runtime-in-use";
export { releasedMembers, type ReleasedMember } from "../database/released-members";
export { mayBeSynchronised, runsOnOneThread, threadEntriesOf } from "../database/threads";
export { endsProcess, endsProcessOnThrow, mayBeKeptApart } from "../database/unresolved-control";
export { truthOf } from "../engine/constraints";
export { isErrorExit, type Exit } from "../engine/exits";
export { likelihoodOf } from "../engine/likelihood";
export { evaluate, locate } from "../engine/memory";
export { reachableFrom } from "../engine/reach";
export { symbolOf } from "../ir/symbol-names";
export type { State } from "../engine/state";
export { acquires } from "../engine/summary-types";
export { pointersIn, type Location, type SymbolicValue } from "../engine/symbolic-values";
export { eventsSince, type TraceEvent } from "../engine/trace";
export { CPP } from "../frontends/cpp/language";
export type { CfgOf, Comment, LanguageId, PerLanguage, SourceLanguage } from "../frontends/language";
export { isHeader } from "../index/files";
export { fileName, keys } from "../index/name-index";
