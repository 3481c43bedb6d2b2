/** What the catalog knows of calls that neither acquire nor release. */
import type { ApiFunction } from "./lookup";

/** It returns the runtime's last error, and clears it. */
export const GET_LAST_ERROR = "cudaGetLastError";
export const PEEK_AT_LAST_ERROR = "cudaPeekAtLastError";
export const LAST_ERROR_READERS: ReadonlySet<string> = new Set([GET_LAST_ERROR, PEEK_AT_LAST_ERROR]);

/** By status type: what every call returns once CUDA has unloaded. */
export const UNLOADED_STATUSES: Readonly<Record<string, string>> = {
  cudaError_t: "cudaErrorCudartUnloading",
  CUresult: "CUDA_ERROR_DEINITIALIZED",
};

/** It destroys what the current device holds, and nothing on the others. */
export const DEVICE_RESET = { name: "cudaDeviceReset", chosenBy: "cudaSetDevice" } as const;

/** Kinds with a count of references, so that one handle is rightly released several times. */
export const COUNTED_KINDS: ReadonlySet<string> = new Set(["allocation-handle", "primary-context"]);

/** The calls that write what kind of memory a pointer is to their first argument. */
export const POINTER_QUERIES: ReadonlySet<string> = new Set(["cudaPointerGetAttributes", "cuPointerGetAttribute"]);

/** The calls that set an attribute of a kernel, with the positions of the attribute and its value. */
export const ATTRIBUTE_SETTERS: ReadonlyMap<string, { readonly attribute: number; readonly value: number }> = new Map([
  ["cudaFuncSetAttribute", { attribute: 1, value: 2 }],
  ["cudaKernelSetAttributeForDevice", { attribute: 1, value: 2 }],
  ["cuFuncSetAttribute", { attribute: 1, value: 2 }],
  ["cuKernelSetAttribute", { attribute: 0, value: 1 }],
]);

export const SHARED_MEMORY_CAPS: ReadonlySet<string> = new Set([
  "cudaFuncAttributeMaxDynamicSharedMemorySize",
  "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
]);

/** The fields of launch configurations and kernel nodes that hold the size of dynamic shared memory, with their types. */
export const SHARED_SIZE_FIELDS: ReadonlyMap<string, string> = new Map([
  ["dynamicSmemBytes", "size_t"],
  ["sharedMemBytes", "unsigned int"],
]);

const CONST_POINTERS: readonly (readonly [RegExp, number])[] = [
  [/^(?:cudaLaunchKernelExC?|cuLaunchKernelEx)$/, 0],
  [/^cudaMemcpy(?:ToSymbol)?(?:Async)?$/, 1],
  [/^cudaMemcpy(?:2D|Peer)(?:Async)?$/, 2],
  [/^(?:cudaMemcpy3D|cuMemcpy[23]D)(?:Async)?$/, 0],
  [/^cuMemcpyHtoD(?:Async)?$/, 1],
  [/^(?:cuModuleLoad(?:Data|DataEx|FatBinary)|cu(?:da)?LibraryLoadData)$/, 1],
];

export function takesConstPointer({ name }: ApiFunction, argument: number): boolean {
  return CONST_POINTERS.some(([names, position]) => position === argument && names.test(name));
}

/** It puts the status that is its first argument into words. */
export function describesStatus({ name }: ApiFunction): boolean {
  return /(?:Error|Status)(?:Name|String)$/.test(name);
}

/** Its status is its answer, and it changes nothing. */
export function isQuery({ name }: ApiFunction): boolean {
  return /^cu(?:da)?(?:Stream|Event)Query$/.test(name);
}

/** A graph's allocation nodes bring their addresses back to life at each launch. */
export function launchesGraph({ name }: ApiFunction): boolean {
  return /^cu(?:da)?GraphLaunch$/.test(name);
}

/** If it fails unnoticed, the program goes on with memory or data that is not there. */
export function producesData(api: ApiFunction): boolean {
  const allocates = api.acquires.some(({ kind }) => kind.representation === "memory");
  return allocates || launchesKernel(api) || launchesGraph(api) || /^cu(?:da)?Mem(?:cpy|set)/.test(api.name);
}

export function launchesKernel({ name }: ApiFunction): boolean {
  return /^cu(?:da)?Launch(?:Cooperative)?Kernel/.test(name);
}
