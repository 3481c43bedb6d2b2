/** What is known of CUDA and the other libraries. */
export * from "../models/default-stream";
export * from "../models/devices";
export { catalogName, spellLike } from "../models/dialects/spelling";
export * from "../models/launch-limits";
export { LIBRARIES } from "../models/libraries";
export {
  endsWithContext,
  gpuLibraryOf,
  isAddressType,
  isContext,
  isCudaName,
  isHostLibrary,
  isHostMemory,
  isOfCLibrary,
  isStatusType,
  libraryFunction,
  listedFunction,
  structBehind,
  usualRelease,
  type ApiFunction,
} from "../models/lookup";
export {
  isAssertionName,
  isAsynchronousName,
  isCheckName,
  isDecrementName,
  isInstrumentName,
  isLockName,
  isLoggerName,
  isReleaseName,
  isScopeGuardName,
  isSetterName,
  isStateGuardName,
  isSuccessName,
} from "../models/naming";
export { isStandardObject, LIBCUDACXX, makesView, standardType, wrapsMemory } from "../models/standard";
export * from "../models/transfers";
export type { Acquisition, Library, Release, ResourceKind, Role, Setting } from "../models/types";
export {
  ATTRIBUTE_SETTERS,
  describesStatus,
  isLastErrorReader,
  isQuery,
  launchesKernel,
  LAUNCH_TEXT,
  producesData,
  SHARED_MEMORY_CAPS,
  SHARED_SIZE_FIELDS,
  takesConstPointer,
} from "../models/usage";
export { looksLikeMacro, wordsOf } from "../models/words";
