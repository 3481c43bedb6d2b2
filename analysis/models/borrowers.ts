/** Libraries whose handles are not followed, but which are known to work on a buffer or a stream without taking it over. */
import { TENSOR_RT } from "./libraries/host";
import { libraryFunction } from "./lookup";
import { isKeeperName } from "./naming";

const OF_CUDA_LIBRARY = /^(?:nvcomp|bitcomp|nvtiff|nvimgcodec|cudss|custatevecEx|cudensitymat|cuest)[A-Z]/;
const OF_HOST_LIBRARY = /^(?:cblas_|LAPACKE_|magma(?:blas)?_[sdczih]|stbi_write_)/;
const SINGLE_CALL =
  /^(?:optix(?:Launch|DenoiserInvoke)|gl(?:Buffer(?:Sub)?Data|Tex(?:Sub)?Image[123]D|(?:Read|Draw)Pixels)|H5[AD](?:read|write))$/;

/** For a free function whose body is unresolved. */
export function isKnownBorrower(name: string): boolean {
  return SINGLE_CALL.test(name) || ((OF_CUDA_LIBRARY.test(name) || OF_HOST_LIBRARY.test(name)) && !isKeeperName(name));
}

/** TensorRT's, also where a project has a copy of its headers. Its old `enqueue` is told by the stream that it takes. */
export function isBorrowingMethod(name: string, argumentTypes: readonly string[]): boolean {
  if (name === "enqueue") return argumentTypes.length === 4 && argumentTypes[2] === "cudaStream_t";
  const api = libraryFunction(name);
  return api?.library === TENSOR_RT && !api.stores;
}
