/** How `cuda.bindings` presents the catalog's functions: outputs leave the arguments, and follow the status in a tuple. */
import { DRIVER, RUNTIME } from "../libraries/cuda";
import { NVRTC } from "../libraries/system";
import { libraryFunction, listedFunction, type ApiFunction } from "../lookup";
import type { Library } from "../types";
import { describesStatus } from "../usage";

/** By the last name of the module; `cuda` and `cudart` are the names before version 12.6. */
const MODULES: ReadonlyMap<string, Library> = new Map([
  ["driver", DRIVER],
  ["cuda", DRIVER],
  ["runtime", RUNTIME],
  ["cudart", RUNTIME],
  ["nvrtc", NVRTC],
]);

const PREFIX = "(?:cu|cuda|nvrtc)[A-Z]";
export const FUNCTION_NAME = new RegExp(`^${PREFIX}`);
export const NAME_IN_TEXT = new RegExp(String.raw`\b${PREFIX}`);
/** A function that is called, or passed to a check helper. */
export const CALL_IN_TEXT = new RegExp(String.raw`\b${PREFIX}\w*\s*[(,]`);

/** The helpers of NVIDIA's examples and of `cuda.core`, which raise `RuntimeError` or the like. */
export const RAISING_CHECKS = /^(?:checkCudaErrors|check_cuda_errors|handle_return|raise_if_driver_error)$/;

/** The runtime's structs are named like its functions, and made with no arguments. A function with none has a verb. */
const VERB = /Get|Peek|Synchronize|Reset|Start|Stop|Create|Exit/;

/** The library that a dotted module name stands for. Other packages under `cuda` pass the modules on. */
export function libraryAt(module: string): Library | undefined {
  const parts = module.split(".");
  return parts[0] === "cuda" && parts.length > 1 ? MODULES.get(parts.at(-1) ?? "") : undefined;
}

/** One of the libraries' modules, or a package that leads to them. */
export function isBindingsModule(module: string): boolean {
  return module === "cuda" || module === "cuda.bindings" || libraryAt(module) !== undefined;
}

/** The same in every version, as code that runs on old and new bindings imports one name from either. */
export function canonicalName(name: string): string {
  return name
    .replace(/^cuda\.(?:bindings\.)?/, "cuda.")
    .replace(/^cuda\.cuda(rt)?\b/, (_, isRuntime) => (isRuntime ? "cuda.runtime" : "cuda.driver"));
}

/** The library that a dotted name lies in, and the rest of the name: `CUresult.CUDA_SUCCESS`. */
export function memberAt(name: string): { library: Library; member: string } | undefined {
  const parts = name.split(".");
  for (let length = parts.length - 1; length > 1; length--) {
    const library = libraryAt(parts.slice(0, length).join("."));
    if (library) return { library, member: parts.slice(length).join(".") };
  }
  return undefined;
}

export function statusTypeAt(name: string): Library | undefined {
  const { library, member } = memberAt(name) ?? {};
  return member === library?.status?.type ? library : undefined;
}

export function statusTypeName(library: Library): string {
  const [module] = [...MODULES].find(([, other]) => other === library) ?? [];
  return `cuda.bindings.${module}.${library.status?.type}`;
}

/** The library whose status the name is one of. */
export function statusValueAt(name: string): Library | undefined {
  return statusTypeAt(name.slice(0, Math.max(0, name.lastIndexOf("."))));
}

export function isSuccessAt(name: string): boolean {
  const library = statusValueAt(name);
  return library !== undefined && name.endsWith(`.${library.status?.success}`);
}

const HANDLE_TYPES = new Set([
  ...[DRIVER, RUNTIME, NVRTC].flatMap(({ resources }) =>
    resources.flatMap(({ type, acquire }) => [type, ...acquire.map(({ handle }) => handle?.type ?? type)]),
  ),
  "CUfunction",
  "CUkernel",
  "cudaKernel_t",
]);

/** A class that wraps a raw handle. */
export function isHandleTypeAt(name: string): boolean {
  const member = memberAt(name)?.member ?? "";
  return HANDLE_TYPES.has(member) && member !== "cudaPitchedPtr";
}

/** Calls that succeed and give a null handle when there is none. */
export const MAY_GIVE_NULL: ReadonlySet<string> = new Set(["cuCtxGetCurrent", "cuStreamGetGreenCtx"]);

/** Calls whose result, or each item of it, is of no use without the argument at that position. The catalog has the rest. */
export const INNER_HANDLES: ReadonlyMap<string, number> = new Map([
  ["cuKernelGetFunction", 0],
  ["cuIpcGetMemHandle", 0],
  ["cudaIpcGetMemHandle", 0],
  ["cuLibraryEnumerateKernels", 1],
  ["cuModuleEnumerateFunctions", 1],
]);

/** It gives a handle, although the catalog follows the device that it is given. */
const RETAINS_FOR_DEVICE = "cuDevicePrimaryCtxRetain";

/** Where the argument that the catalog follows stands in Python, which passes no outputs. */
export function subjectPosition({ name, argument = 0 }: { name: string; argument?: number }): number {
  return argument - Number(name === RETAINS_FOR_DEVICE);
}

/** The function that destroys the graph which this call, the end of a capture, gives. */
export function graphDestroyerFor({ library }: ApiFunction): string {
  return library === RUNTIME ? "cudaGraphDestroy" : "cuGraphDestroy";
}

export interface BoundFunction {
  readonly api: ApiFunction;
  /** The positions that its outputs have among the arguments in C, in the order of the result. */
  readonly outputs: readonly number[];
  /** The catalog says nothing of its outputs, so there may be any number. */
  readonly isOpen: boolean;
}

function outputsOf(api: ApiFunction): number[] | undefined {
  const { name, acquires, part, setting, errorString, bracket } = api;
  const call = acquires[0]?.call;
  if (/Pitch(?:_v2)?$|GetGlobal$/.test(name) && (call ?? part)) return [0, 1];
  if (call) return call.via !== "subject" ? [call.argument ?? 0] : name === RETAINS_FOR_DEVICE ? [0] : [];
  if (part) return [part.to];
  if (setting) return setting.role === "set" ? [] : [setting.argument];
  if (errorString !== undefined) return [errorString];
  if (describesStatus(api)) return [1];
  if (bracket) return name.startsWith("cuCtxPop") ? [0] : [];
  return listedFunction(name) ? [] : undefined;
}

/** Python passes every handle as itself. */
function byValue(api: ApiFunction): ApiFunction {
  return {
    ...api,
    acquires: api.acquires.map(({ kind, call }) => ({ kind, call: { ...call, byAddress: false, field: undefined } })),
    releases: api.releases.map(({ kind, call }) => ({ kind, call: { ...call, byAddress: false } })),
  };
}

export function functionAt(name: string, hasArguments = true): BoundFunction | undefined {
  const { library, member = "" } = memberAt(name) ?? {};
  const isType = /\.|_s?t$|^nvrtc(?:Result|Program)$/.test(member);
  const api = FUNCTION_NAME.test(member) && !isType ? libraryFunction(member) : undefined;
  if (!api || api.library !== library || (library === RUNTIME && !hasArguments && !VERB.test(member))) return undefined;
  const outputs = outputsOf(api);
  return { api: byValue(api), outputs: outputs ?? [], isOpen: !outputs };
}
