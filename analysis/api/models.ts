/** What is known of CUDA and the other libraries. */
export { catalogName, spellLike } from "../models/dialects/spelling";
export { LIBRARIES } from "../models/libraries";
export { RUNTIME } from "../models/libraries/cuda";
export {
  isAddressType,
  isContext,
  isCudaName,
  isHostLibrary,
  isHostMemory,
  isOfCLibrary,
  isStatusType,
  libraryFunction,
  listedFunction,
  type ApiFunction,
} from "../models/lookup";
export {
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
export { isStandardObject, LIBCUDACXX, makesView, standardType } from "../models/standard";
export type { Acquisition, Library, Release, ResourceKind, Setting } from "../models/types";
export {
  ATTRIBUTE_SETTERS,
  describesStatus,
  GET_LAST_ERROR,
  isLastErrorReader,
  isQuery,
  launchesKernel,
  PEEK_AT_LAST_ERROR,
  producesData,
  SHARED_MEMORY_CAPS,
  SHARED_SIZE_FIELDS,
  takesConstPointer,
} from "../models/usage";
export { looksLikeMacro, wordsOf } from "../models/words";
