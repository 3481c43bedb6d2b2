/** What is known of CUDA and the other libraries. */
export { LIBRARIES } from "../models/libraries";
export { RUNTIME } from "../models/libraries/cuda";
export {
  isContext,
  isCudaName,
  isHostLibrary,
  isHostMemory,
  isSuccessName,
  libraryFunction,
  listedFunction,
  type ApiFunction,
} from "../models/lookup";
export type { Acquisition, Library, Release, ResourceKind, Setting } from "../models/types";
export {
  ATTRIBUTE_SETTERS,
  describesStatus,
  DEVICE_RESET,
  GET_LAST_ERROR,
  isQuery,
  LAST_ERROR_READERS,
  launchesKernel,
  PEEK_AT_LAST_ERROR,
  producesData,
  SHARED_MEMORY_CAPS,
  SHARED_SIZE_FIELDS,
  takesConstPointer,
} from "../models/usage";
