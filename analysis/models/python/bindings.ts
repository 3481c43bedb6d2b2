/** How Python's bindings present the catalog's functions, statuses and handles. Most move the outputs to the result. */
import { DRIVER, RUNTIME } from "../libraries/cuda";
import { NVRTC } from "../libraries/system";
import { libraryFunction, listedFunction, usualRelease, type ApiFunction } from "../lookup";
import type { Library, Release } from "../types";
import { describesStatus } from "../usage";
import { moduleAt, moduleNameOf, type BindingModule } from "./modules";

const PREFIX = "(?:(?:cu|hip)(?:da|blas|sparse|solver|fft|rand|dnn|tensor)?|(?:nv|hip)rtc|nvJitLink|nccl)[A-Z]";
export const FUNCTION_NAME = new RegExp(`^${PREFIX}`);
export const NAME_IN_TEXT = new RegExp(String.raw`\b${PREFIX}`);
/** A function that is called, or passed to a check helper. */
export const CALL_IN_TEXT = new RegExp(String.raw`\b${PREFIX}\w*\s*[(,]`);
/** A function that is looked up in a dictionary. */
export const KEY_IN_TEXT = new RegExp(String.raw`\[["']${PREFIX}\w*["']\]\(`);

/** The helpers of NVIDIA's examples and of `cuda.core`, which raise `RuntimeError` or the like. */
export const RAISING_CHECKS = /^(?:checkCudaErrors|check_cuda_errors|handle_return|raise_if_driver_error)$/;

/** The runtime's structs are named like its functions, and made with no arguments. A function with none has a verb. */
const VERB = /Get|Peek|Synchronize|Reset|Start|Stop|Create|Exit|Pop|Group/;

/** The same in every version, as code that runs on old and new bindings imports one name from either. */
export function canonicalName(name: string): string {
  return name
    .replace(/^cuda\.(?:bindings\.)?/, "cuda.")
    .replace(/^cuda\.cuda(rt)?\b/, (_, isRuntime) => (isRuntime ? "cuda.runtime" : "cuda.driver"));
}

interface Member {
  readonly module: BindingModule;
  /** The rest of the name, in the catalog's spelling: `CUresult.CUDA_SUCCESS`. */
  readonly member: string;
  readonly written: string;
}

/** What a dotted name is in the module of bindings that it lies in. */
export function memberAt(name: string): Member | undefined {
  const parts = name.split(".");
  for (let length = parts.length - 1; length > 1; length--) {
    const written = parts.slice(length).join(".");
    const module = moduleAt(parts.slice(0, length).join("."));
    if (!module) continue;
    // A shared object has other functions too, of which nothing is known.
    const member = module.convention === "c" && !FUNCTION_NAME.test(written) ? undefined : module.read(written);
    return member === undefined ? undefined : { module, member, written };
  }
  return undefined;
}

export function statusTypeAt(name: string): Library | undefined {
  const { module, member } = memberAt(name) ?? {};
  return member === module?.library?.status?.type ? module?.library : undefined;
}

export function statusTypeName(library: Library): string {
  return `${moduleNameOf(library)}.${library.status?.type}`;
}

/** The library whose status the name is one of. */
export function statusValueAt(name: string): Library | undefined {
  return statusTypeAt(name.slice(0, Math.max(0, name.lastIndexOf("."))));
}

export function isSuccessAt(name: string): boolean {
  const library = statusValueAt(name);
  return library !== undefined && memberAt(name)?.member.endsWith(`.${library.status?.success}`) === true;
}

const HANDLE_TYPES = new Set([
  ...[DRIVER, RUNTIME, NVRTC].flatMap(({ resources }) =>
    resources.flatMap(({ type, acquire }) => [type, ...acquire.map(({ handle }) => handle?.type ?? type)]),
  ),
  "CUfunction",
  "CUkernel",
  "cudaKernel_t",
]);

/** A class of `cuda.bindings` that wraps a raw handle, and is true even when that is null. */
export function isHandleTypeAt(name: string): boolean {
  const { module, member = "" } = memberAt(name) ?? {};
  return module?.package === "cuda" && HANDLE_TYPES.has(member) && member !== "cudaPitchedPtr";
}

/** Calls that succeed and give a null handle when there is none. */
export const MAY_GIVE_NULL: ReadonlySet<string> = new Set(["cuCtxGetCurrent", "cuStreamGetGreenCtx"]);

/** Calls whose result, or each item of it, is of no use without the argument at that position. The catalog has the rest. */
export const INNER_HANDLES: ReadonlyMap<string, number> = new Map([
  // Its argument is itself a part, of a library.
  ["cuKernelGetFunction", 0],
  ["cuLibraryEnumerateKernels", 1],
  ["cuModuleEnumerateFunctions", 1],
]);

/** It gives a handle, although the catalog follows the device that it is given. */
const RETAINS_FOR_DEVICE = /^(?:cu|hip)DevicePrimaryCtxRetain$/;

/** Where the argument that the catalog follows stands in Python, which passes no outputs. */
export function subjectPosition(
  { name, argument = 0 }: { name: string; argument?: number },
  bound: BoundFunction | undefined,
): number {
  return argument - Number(RETAINS_FOR_DEVICE.test(name) && bound?.module.convention !== "c");
}

/** The function that destroys the graph which this call, the end of a capture, gives. */
export function graphDestroyerFor({ acquires: [graph] }: ApiFunction): string {
  return (graph && usualRelease(graph)?.name) ?? "";
}

export interface BoundFunction {
  readonly api: ApiFunction;
  readonly module: BindingModule;
  /** As the module spells it. */
  readonly name: string;
  /** The positions that its outputs have among the arguments in C, in the order of the result. */
  readonly outputs: readonly number[];
  /** The catalog says nothing of its outputs, so there may be any number. */
  readonly isOpen: boolean;
}

function outputsOf(api: ApiFunction): number[] | undefined {
  const { name, acquires, part, setting, errorString, bracket } = api;
  const call = acquires[0]?.call;
  if (/Pitch(?:_v2)?$|Get(?:Global|Managed)$/.test(name) && (call ?? part)) return [0, 1];
  if (name.endsWith("LinkComplete") && part) return [1, 2];
  if (call) return call.via !== "subject" ? [call.argument ?? 0] : RETAINS_FOR_DEVICE.test(name) ? [0] : [];
  if (part) return [part.to];
  if (setting) return setting.role === "set" ? [] : [setting.argument];
  if (errorString !== undefined) return [errorString];
  if (describesStatus(api)) return [1];
  if (bracket) return name.includes("CtxPop") ? [0] : [];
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

/** hip-python takes the outputs of these as arguments, in forms that are not followed. */
const HIP_TAKES_OUTPUT =
  /^(?:hipImportExternal|hipMalloc3D$|hipThreadExchange|hipsparseCreate(?:MatDescr|ColorInfo|(?:Const)?(?:SpVec|Coo|Cs[rc]|BlockedEll|Dn(?:Vec|Mat)))$|ncclMemAlloc|hipblasGet|hipsparseGetPointerMode|ncclCommInitAll|ncclRedOpCreate)/;

/** And these give more than the catalog's one output. */
const HIP_OUTPUTS: Readonly<Record<string, readonly number[]>> = {
  hipGraphInstantiate: [0, 1],
  hipExtStreamCreateWithCUMask: [0, 2],
};

/** What is left of a function whose output cannot be followed. */
export function withoutOutputs(api: ApiFunction): ApiFunction {
  return { ...api, acquires: [], setting: undefined, part: undefined };
}

export function functionAt(dotted: string, hasArguments = true): BoundFunction | undefined {
  const { module, member = "", written: name = "" } = memberAt(dotted) ?? {};
  const isType = /\.|_s?t$|^(?:nv|hip)rtc(?:Result|Program)$/.test(member);
  const api = FUNCTION_NAME.test(member) && !isType ? libraryFunction(member) : undefined;
  if (!api || module?.write(member) === undefined) return undefined;
  if (module.convention === "c") return { api, module, name, outputs: [], isOpen: false };
  if (module.convention === "tuple" && module.library?.lastError && !hasArguments && !VERB.test(member))
    return undefined;
  if (module.package === "hip" && HIP_TAKES_OUTPUT.test(name))
    return { api: withoutOutputs(api), module, name, outputs: [], isOpen: true };
  const outputs = (module.package === "hip" ? HIP_OUTPUTS[name] : undefined) ?? outputsOf(api);
  return { api: byValue(api), module, name, outputs: outputs ?? [], isOpen: !outputs };
}

/** CuPy gives the status of these, as "not ready" is no failure. */
export function givesStatusInPlaceOfRaising({ name }: ApiFunction): boolean {
  return /^cuda(?:Stream|Event)Query$/.test(name);
}

/** Whether the release takes the handle as the module gives it. ctypes and hip-python pass its address, where C does. */
export function takesHandleItself({ package: name }: BindingModule, { byAddress }: Release): boolean {
  return !byAddress || name === "cuda" || name === "cupy";
}
