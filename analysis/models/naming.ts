/** Every guess from a name at what unresolved code does. `hasWord` explains the lists. */
import { remembering } from "../base/remember";
import { LIBRARIES } from "./libraries";
import { hasWord, looksLikeMacro } from "./words";

// Acquiring and releasing

export const isAllocatorName = hasWord("*alloc*");

export const isReleaseName = hasWord(`
  *free free? freeall freemem* freebuf* *destroy* *release* *delete* *dealloc* *unload* *unregister* deregister* *close close?
  dispose* finalize* finalise* *unmap* deinit* *clean-up* tear-down
`);

/** It may set a setting back, or close a bracket. */
export const isUndoName = hasWord(
  "set reset unset setdev* switch* restore* select pop end stop abort cancel discard clean* undo roll-back",
);

const stores = hasWord("create* *init* open *set attach *register");
const copiesIn = hasWord("set-matrix* set-vector*");

/** A call of a library that may release what it is given, or put it where the program asks for it again. */
export function isKeeperName(name: string): boolean {
  return isReleaseName(name) || (stores(name) && !copiesIn(name));
}

const keeps = hasWord(`
  set* add* push* put insert append emplace store save keep hold cache register* attach* bind* adopt* own* take* wrap* create*
  make* new *init* open build construct from reset submit post schedule defer* async spawn thread callback return recycle
`);

/** An unresolved function that may hold on to what it is given. */
export function isKeepingName(name: string): boolean {
  return keeps(name) || isReleaseName(name);
}

/** It writes its arguments into a string. */
export const isFormatterName = hasWord("^sprintf ^snprintf ^asprintf");

/** It writes bytes to a file or another process. */
export const isWriterName = hasWord("?write *send* bcast *gather*");

export const isSetterName = hasWord("^set ^reset ^assign ^adopt ^attach ^replace");

export const isDecrementName = hasWord("fetch-sub decrement* *dec-ref* *unref* atomic-sub atomic-dec");

export const isAsynchronousName = hasWord("async");

// Guards and locks

/** A type or a factory that runs the function that it is given when the scope is left. */
export const isScopeGuardName = hasWord("clean* *guard scope* defer* final*");

/** A type that sets some state, and sets it back. */
export const isStateGuardName = hasWord("guard scope scoped raii restore restorer save saver switcher setter");

const defers = hasWord("defer scope-exit scope-fail scope-success on-exit finally");
const ends = hasWord("end$");

/** A macro such as `SCOPE_EXIT` or `DEFER`. */
export function isDeferralName(name: string): boolean {
  return looksLikeMacro(name) && defers(name) && !ends(name);
}

export const isLockName = hasWord("lock lock? locked locker locking flock unlock rwlock spinlock *mutex*");

/** An object that measures the scope that it stands in. */
export const isInstrumentName = hasWord("timer *watch* *profil* trace* nvtx* range span");

const excludes = hasWord("once critical atomic* interlocked semaphore?");

export function isSynchronisationName(name: string): boolean {
  return isLockName(name) || excludes(name);
}

// Logging and ending

const prints = hasWord("?log? syslog logger logging *printf* print print? println printout ?puts perror warn warning");
const hasLevel = hasWord("info debug trace");
const startsWithLevel = hasWord("^info ^debug ^trace");

export const isLevelName = hasWord("*level* severity verbos*");

/** A level's word alone counts at the start or in a macro, which leaves out `getDeviceInfo`. */
export function isLoggerName(name: string): boolean {
  return prints(name) || (looksLikeMacro(name) ? hasLevel(name) : startsWithLevel(name));
}

const warns = hasWord("warn warning");

/** Its level is below that of an error, so it is not meant to throw. */
export function isMildLoggerName(name: string): boolean {
  return isHarmlessLoggerName(name) && (warns(name) || hasLevel(name));
}

export const hasFatalWord = hasWord("fatal* abort");

/** A logger that comes back. */
export function isHarmlessLoggerName(name: string): boolean {
  return isLoggerName(name) && !hasFatalWord(name);
}

const endsProcess = hasWord("fatal* panic unreachable ^err$ ^errx$ ^verr$ ^verrx$");
export const hasConditionWord = hasWord("if unless on");

/** It never comes back, as `FATAL_IF(x)` may well. */
export function isFatalName(name: string): boolean {
  // In camel case, what comes before `Abort` is mostly what is aborted.
  return (endsProcess(name) || /(?:^|_)(?:die|abort)$/i.test(name)) && !hasConditionWord(name);
}

/** As in `LOG(FATAL)` or `raise(SIGABRT)`. */
export function isFatalArgument(name: string): boolean {
  return /^(?:\w*FATAL|SIG(?:ABRT|KILL))$/.test(name);
}

const endsInThrow = hasWord("throw$");
const deniesThrow = hasWord("no-throw");

/** A constant that asks for an exception, as in `LOG(FATAL_THROW)`. */
export function isThrowingSeverity(name: string): boolean {
  return looksLikeMacro(name) && endsInThrow(name) && !deniesThrow(name);
}

const throws = hasWord("throw*");

/** By the words around its parameters, a function is `noexcept(false)`, or has a macro that says so. */
export function isDeclaredToThrow(specifiers: Iterable<string>): boolean {
  return [...specifiers].some(
    (word) => word === "false" || (looksLikeMacro(word) && throws(word) && !deniesThrow(word)),
  );
}

/** Macros such as `API_BEGIN` and `API_END`, which may hide a try block. */
export const opensTryByName = hasWord("begin try handle-*-errors handle-*-exceptions");
export const closesTryByName = hasWord("end catch");

// Checks

const saysCheck = hasWord("*check check? check-err* check-cu* *assert");
// Capitals hide where words end, as in `CUDACHECKGOTO`.
const [holdsCheck, isNoCheck] = [hasWord("*check*"), hasWord("checkpoint* checksum* unchecked")];

/** A check that says so, as against one such as `CUDA_CALL`. */
export function hasCheckWord(name: string): boolean {
  return saysCheck(name) || (looksLikeMacro(name) && holdsCheck(name) && !isNoCheck(name));
}

const checks = hasWord("checked *chk assert? verify ensure require? enforce safe-call");
const wraps = hasWord("call try");

/** It looks at a status or a condition, and may leave if that is a failure. */
export function isCheckName(name: string): boolean {
  return hasCheckWord(name) || checks(name) || (wraps(name) && (looksLikeMacro(name) || isGpuName(name)));
}

const waitsOrLeaves = hasWord("*sync* barrier launch kernel unreachable threads");

/** A macro that checks, logs, measures, locks, waits or leaves, and so is not there to release. */
export function namesOtherPurpose(name: string): boolean {
  return [
    isCheckName,
    isLoggerName,
    isInstrumentName,
    isLockName,
    isErrorHandlerName,
    closesTryByName,
    waitsOrLeaves,
  ].some((test) => test(name));
}

/** A check of a condition. */
export const isAssertionName = hasWord(
  ["?check", "assert", "require", "verify", "ensure", "enforce", "expect?", "test"]
    .flatMap((verb) => ["", "-true", "-msg", "-message"].map((rest) => `${verb}${rest}$`))
    .join(" "),
);

const COMPARISONS: Readonly<Record<string, "==" | "!=">> = { eq: "==", equal: "==", ne: "!=" };

/** What a check such as `CHECK_EQ` asks of its first two arguments. */
export function comparisonByName(name: string): "==" | "!=" | undefined {
  const [, last = ""] = /_(eq|equal|ne)$/i.exec(name) ?? [];
  return COMPARISONS[last.toLowerCase()];
}

/** A check that is named after a library takes a status, even where it is given a comparison. */
export const isGpuName = hasWord(
  [
    "*cuda* *gpu* cu cupti* cutil* cufile*",
    ...LIBRARIES.map(({ prefix = "" }) => (/^[a-z]+$/.test(prefix) ? `${prefix}*` : "")),
  ].join(" "),
);

/** It deals with a failure, and may leave. */
export const isErrorHandlerName = hasWord("throw raise error err exception fail failure fatal");

const records = hasWord("set get clear string str nothrow");

/** A word of code or of a message, by which a branch tells that something went wrong. */
export const reportsFailure = hasWord("error? err stderr cerr perror fail* fatal warn warning cannot unable invalid");

/** It only notes or describes a failure. */
export function isErrorRecorderName(name: string): boolean {
  return isLoggerName(name) || records(name);
}

const mentionsFailure = hasWord("*err *error* errchk fail* ok$");

/** A check, or a question such as `has_failed`. */
export function isFailureTestName(name: string): boolean {
  return isCheckName(name) || mentionsFailure(name);
}

const [hasLast, hasError, hasLaunch] = [hasWord("*last*"), hasWord("*err*"), hasWord("*launch* *kernel*")];

export const isLastErrorCheckName = remembering(
  (name) => (hasLast(name) && hasError(name)) || (hasLaunch(name) && hasCheckWord(name)),
);

const asking = (verbs: readonly string[], answers: string): ((name: string) => boolean) =>
  hasWord(
    answers
      .split(" ")
      .flatMap((answer) => ["", ...verbs].map((verb) => `${verb}${answer}$`))
      .join(" "),
  );

/** A test that is true on failure. */
export const asksForFailure = asking(["is", "has"], "failed failure error err bad");
export const asksForSuccess = asking(["is", "was"], "ok good succeeded success successful");

/** It tells the compiler or a log of its condition, and gives that back. */
export const isBranchHintName = hasWord(`
  likely$ unlikely$ predict-true$ predict-false$ predict-branch-not-taken$ expect-true$ expect-false$
  expect-branch-not-taken$ warn-on$ warn-if$
`);

export const asksForNull = hasWord("is-null$ is-null-ptr$");
export const asksForNonNull = hasWord("is-not-null$ is-non-null$ is-not-null-ptr$ is-non-null-ptr$");

// Statuses

/** A type or a variable that may hold a status. */
export const isStatusName = hasWord("*status* *result* *err *error* errno ^ret ^retval ^return *code");

/** A type that is an error or a status. */
export const isErrorTypeName = hasWord("*error$ *status$ *error-t$ *status-t$");

const isResultTypeName = hasWord("*result$ *result-t$");

export function isStatusTypeName(name: string): boolean {
  return isErrorTypeName(name) || isResultTypeName(name);
}

/** The constant, or the factory, for success among those of a status object. */
export const isOkName = hasWord("^ok$ ^success$ ^k-ok$ ^k-success$ ^ok-status$");

/** The method of a status object that tells whether it is a success. */
export const isOkMethodName = hasWord("^ok$ ^is-ok$");

/** A factory of a status object that may give a success or a failure. */
export const isConversionName = hasWord("^from ^make ^create ^of ^wrap");

// The capitals of these two tell a constant from a variable such as `error`.

const SUCCESSES = new Set(LIBRARIES.flatMap(({ status }) => status?.success ?? []));

/** As `ERR_NONE` and `kNoError`, which hold a word of failure. */
const NO_ERROR = /(?:^|_)(?:NO_?ERR(?:OR)?|ERR(?:OR)?_NONE)$|(?:^|[a-z_])(?:NoErr(?:or)?|Err(?:or)?None)$/;

export function isSuccessName(name: string): boolean {
  return SUCCESSES.has(name) || /(?:[a-z]Success|(?:^|_)SUCCESS|_OK)$/.test(name) || NO_ERROR.test(name);
}

export const isFailureName = remembering((name) =>
  /(?:^|_)(?:ERROR|ERR|FAIL|FAILED|FAILURE|INVALID|STATUS)(?:_|$)|[a-z](?:Error|Invalid|Fail(?:ed|ure)?)(?![a-z])|^E[A-Z]{3,}$/.test(
    name,
  ),
);

/** The failure that a call gives for a stale or foreign handle. */
export const isBadHandleName = hasWord("invalid-value invalid-handle invalid-resource invalid-device-pointer");

// Types

/** A library's struct, as against its handles: `= {}` makes an object, not a null. */
export function isStructName(name: string): boolean {
  return /(?:Desc|Params|Parms|Props?|Config|Ptr|_DESC|_PARAMS|_MEMCPY\w+)$/.test(name);
}

/** What is shifted into it is only printed. */
export const isOutputStreamName = hasWord("*stream* ?log? logger logging message");
