import type { Library, StateKind } from "../types";
import { DRIVER_CALLS, RUNTIME_CALLS } from "./cuda-calls";
import { SHARED_HANDLES } from "./handles";
import { withHipCalls, withHipStateCalls } from "./hip";
import { MEMORY, VIRTUAL_MEMORY } from "./memory";
import { IN_CONTEXT, names, object, out, parts, subject } from "./rows";

/** A folder that holds it is the toolkit's own. */
export const TOOLKIT_HEADER = "cuda_runtime_api.h";

/** Also holds the kinds and states that both APIs reach, with the driver's and HIP's calls for them. */
export const RUNTIME: Library = {
  name: "CUDA runtime",
  functions: /^cuda[A-Z]\w*$/,
  prefix: "cuda",
  types: /^dim3$/,
  enumerators: /^cuda[A-Z][a-z]+[A-Z]\w*[A-Z]/,
  headers: ["cuda_runtime.h", TOOLKIT_HEADER, "cuda_gl_interop.h", "cuda_egl_interop.h", "cuda_vdpau_interop.h"],
  status: { type: "cudaError_t", success: "cudaSuccess", unloaded: "cudaErrorCudartUnloading" },
  lastError: { get: "cudaGetLastError", peek: "cudaPeekAtLastError" },
  resources: [
    ...MEMORY,
    ...SHARED_HANDLES,
    object("execution context", "cudaExecutionContext_t", "cudaGreenCtxCreate", "cudaExecutionCtxDestroy"),
  ].map(withHipCalls),
  states: (
    [
      {
        shape: "setting",
        id: "device",
        noun: "the current device",
        get: [{ name: "cudaGetDevice", argument: 0 }],
        set: [{ name: "cudaSetDevice", argument: 0 }],
      },
      {
        shape: "setting",
        id: "capture-mode",
        noun: "the thread's capture mode",
        get: [],
        set: [],
        exchange: [
          { name: "cudaThreadExchangeStreamCaptureMode", argument: 0 },
          { name: "cuThreadExchangeStreamCaptureMode", argument: 0 },
        ],
      },
      {
        shape: "bracket",
        id: "capture",
        isCapture: true,
        noun: "the stream capture",
        open: names(
          "cudaStreamBeginCapture cudaStreamBeginCaptureToGraph cuStreamBeginCapture cuStreamBeginCaptureToGraph",
        ),
        close: ["cudaStreamEndCapture", "cuStreamEndCapture"],
        subject: 0,
        fillsGiven: ["cudaStreamBeginCaptureToGraph", "cuStreamBeginCaptureToGraph"],
        abandon: "cudaStreamEndCapture($subject, nullptr)",
      },
    ] satisfies StateKind[]
  ).map(withHipStateCalls),
  parts: [
    ...parts("cudaLibraryGetKernel cudaHostGetDevicePointer cudaGetMipmappedArrayLevel cudaArrayGetPlane", 1, 0),
    ...parts("cudaIpcGetMemHandle cudaIpcGetEventHandle cudaMemPoolExportPointer cudaLibraryGetUnifiedFunction", 1, 0),
    ...parts("cudaLibraryGetGlobal cudaLibraryGetManaged", 2, 0),
  ],
  keepers: [{ name: "cudaGraphAddMemFreeNode", argument: 4 }],
  teardowns: ["cudaDeviceReset", "cudaThreadExit"],
  calls: RUNTIME_CALLS,
  sharedMemory: { cap: "cudaFuncAttributeMaxDynamicSharedMemorySize", field: "dynamicSmemBytes", fieldType: "size_t" },
};

export const DRIVER: Library = {
  name: "CUDA driver",
  // cuFile and the inline helpers of cuComplex.h share the prefix.
  functions:
    /^cu(?!File|Complex|DoubleComplex|FloatComplex|Conjf?$|C(?:real|imag|add|sub|mul|div|abs|fma)f?$)[A-Z]\w*$/,
  prefix: "cu[A-Z]",
  types: /^CU[a-z]/,
  otherNames: /^(?:CU_|CUDA_[A-Z_]+(?:DESC|PARAMS))/,
  headers: ["cuda.h", "cudaGL.h", "cudaEGL.h", "cudaVDPAU.h"],
  status: {
    type: "CUresult",
    success: "CUDA_SUCCESS",
    failurePrefix: "CUDA_ERROR_",
    unloaded: "CUDA_ERROR_DEINITIALIZED",
  },
  resources: [
    ...VIRTUAL_MEMORY,
    object(
      "context",
      "CUcontext",
      [...out("cuCtxCreate cuGLCtxCreate cuVDPAUCtxCreate"), ...out("cuCtxAttach", { releasedBy: "cuCtxDetach" })],
      "cuCtxDestroy cuCtxDetach",
      { isContext: true },
    ),
    object(
      "primary context",
      "CUdevice",
      subject("cuDevicePrimaryCtxRetain", { argument: 1 }),
      "cuDevicePrimaryCtxRelease",
      { representation: "integer", isCounted: true, isContext: true },
    ),
    ...names("Start Complete").map((moment) =>
      object(
        `core dump ${moment.toLowerCase()} callback`,
        "CUcoredumpCallbackHandle",
        out(`cuCoredumpRegister${moment}Callback`, { argument: 2 }),
        `cuCoredumpDeregister${moment}Callback`,
      ),
    ),
    object("green context", "CUgreenCtx", "cuGreenCtxCreate", "cuGreenCtxDestroy"),
    object(
      "module",
      "CUmodule",
      "cuModuleLoad cuModuleLoadData cuModuleLoadDataEx cuModuleLoadFatBinary",
      "cuModuleUnload",
      IN_CONTEXT,
    ),
    object("linker", "CUlinkState", out("cuLinkCreate", { argument: 3 }), "cuLinkDestroy", IN_CONTEXT),
    object("texture reference", "CUtexref", "cuTexRefCreate", "cuTexRefDestroy", IN_CONTEXT),
  ].map(withHipCalls),
  states: (
    [
      {
        shape: "setting",
        id: "context",
        noun: "the current context",
        get: [{ name: "cuCtxGetCurrent", argument: 0 }],
        set: [{ name: "cuCtxSetCurrent", argument: 0 }],
      },
      {
        shape: "bracket",
        id: "context-stack",
        noun: "the context stack",
        open: ["cuCtxPushCurrent"],
        close: ["cuCtxPopCurrent"],
        abandon: "cuCtxPopCurrent(nullptr)",
      },
    ] satisfies StateKind[]
  ).map(withHipStateCalls),
  parts: [
    ...parts("cuModuleGetFunction cuModuleGetTexRef cuModuleGetSurfRef cuMemHostGetDevicePointer", 1, 0),
    ...parts("cuLibraryGetKernel cuLibraryGetModule cuLibraryGetUnifiedFunction cuKernelGetFunction", 1, 0),
    ...parts("cuCtxFromGreenCtx cuMipmappedArrayGetLevel cuArrayGetPlane", 1, 0),
    ...parts("cuIpcGetMemHandle cuIpcGetEventHandle cuMemPoolExportPointer", 1, 0),
    ...parts("cuModuleGetGlobal cuLibraryGetGlobal cuLibraryGetManaged", 2, 0),
    ...parts("cuLinkComplete", 0, 1),
  ],
  keepers: [{ name: "cuGraphAddMemFreeNode", argument: 4 }],
  errorStrings: [
    { name: "cuGetErrorName", argument: 1 },
    { name: "cuGetErrorString", argument: 1 },
  ],
  contextGivers: names("cuCtxGetCurrent cuCtxPopCurrent").map((name) => ({ name, argument: 0 })),
  // Releasing the primary context drops one reference, and the runtime may hold another.
  teardowns: names("cuCtxDestroy cuDevicePrimaryCtxReset"),
  calls: DRIVER_CALLS,
  sharedMemory: {
    cap: "CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES",
    field: "sharedMemBytes",
    fieldType: "unsigned int",
  },
};

/** Its memory is of the runtime's kind. */
export const THRUST: Library = {
  name: "Thrust",
  namespace: "thrust",
  functions: /^device_(?:malloc|free)$/,
  prefix: "thrust::device_malloc(?:<[^;()]*>)?",
  headers: ["thrust/device_malloc.h", "thrust/device_free.h"],
  resources: [],
};
