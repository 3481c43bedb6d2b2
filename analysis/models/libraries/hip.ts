/**
 * HIP's runtime. Its handles are of CUDA's kinds, because code that is converted at build time acquires under one
 * vendor's name and releases under the other's. What is known of each call is its own.
 */
import type { Acquisition, Library, Release, ResourceKind, StateKind } from "../types";
import { HIP_CALLS } from "./cuda-calls";
import { names, object, out, parts, release, subject } from "./rows";

const LATER = { undeclared: true } as const;
const STREAM_ORDERED = { releasedBy: "hipFreeAsync", outlivesContext: true } as const;
const FREE = release("hipFree", { nullSafe: true });

type Rows = readonly [type: string, create: string | readonly Acquisition[], destroy: string | readonly Release[]];

/** By the id of the kind. */
const ROWS: Readonly<Record<string, Rows>> = {
  "device-memory": [
    "void*",
    [
      ...out("hipMalloc hipExtMallocWithFlags hipMallocPitch hipMemAllocPitch"),
      ...out("hipMemPoolImportPointer"),
      ...out("hipMalloc3D", { field: "ptr", handle: { type: "hipPitchedPtr", representation: "struct" } }),
      ...out("hipMallocAsync", { ...STREAM_ORDERED, repeats: [2], repeatsInOverload: { 4: [3] } }),
      ...out("hipMallocFromPoolAsync", { ...STREAM_ORDERED, repeats: [3] }),
    ],
    [...FREE, ...release("hipFreeAsync", { arity: 2 })],
  ],
  "managed-memory": ["void*", "hipMallocManaged", FREE],
  "pinned-memory": [
    "void*",
    "hipHostMalloc hipHostAlloc hipMallocHost hipMemAllocHost",
    [...release("hipHostFree", { nullSafe: true }), ...release("hipFreeHost")],
  ],
  "host-registration": ["void*", subject("hipHostRegister"), "hipHostUnregister"],
  "ipc-mapping": ["void*", "hipIpcOpenMemHandle", "hipIpcCloseMemHandle"],
  "allocation-handle": [
    "hipMemGenericAllocationHandle_t",
    [
      ...out("hipMemCreate hipMemImportFromShareableHandle"),
      ...out("hipMemRetainAllocationHandle", { recovers: "address-range" }),
    ],
    "hipMemRelease",
  ],
  "address-range": ["void*", out("hipMemAddressReserve", { repeats: [1] }), release("hipMemAddressFree", { arity: 2 })],
  "memory-mapping": ["void*", subject("hipMemMap", { repeats: [1] }), release("hipMemUnmap", { arity: 2 })],
  stream: [
    "hipStream_t",
    "hipStreamCreate hipStreamCreateWithFlags hipStreamCreateWithPriority hipExtStreamCreateWithCUMask",
    "hipStreamDestroy",
  ],
  event: ["hipEvent_t", "hipEventCreate hipEventCreateWithFlags hipIpcOpenEventHandle", "hipEventDestroy"],
  graph: [
    "hipGraph_t",
    [...out("hipGraphCreate hipGraphClone"), ...out("hipStreamEndCapture", { argument: 1 })],
    "hipGraphDestroy",
  ],
  "executable-graph": [
    "hipGraphExec_t",
    [...out("hipGraphInstantiate hipGraphInstantiateWithFlags"), ...out("hipGraphInstantiateWithParams", LATER)],
    "hipGraphExecDestroy",
  ],
  "memory-pool": ["hipMemPool_t", "hipMemPoolCreate hipMemPoolImportFromShareableHandle", "hipMemPoolDestroy"],
  "cuda-array": [
    "hipArray_t",
    [
      ...out("hipMallocArray hipMalloc3DArray"),
      ...out("hipArrayCreate hipArray3DCreate", { releasedBy: "hipArrayDestroy" }),
    ],
    "hipFreeArray hipArrayDestroy",
  ],
  "mipmapped-array": [
    "hipMipmappedArray_t",
    [...out("hipMallocMipmappedArray"), ...out("hipMipmappedArrayCreate", { releasedBy: "hipMipmappedArrayDestroy" })],
    "hipFreeMipmappedArray hipMipmappedArrayDestroy",
  ],
  "texture-object": [
    "hipTextureObject_t",
    [...out("hipCreateTextureObject"), ...out("hipTexObjectCreate", { releasedBy: "hipTexObjectDestroy" })],
    "hipDestroyTextureObject hipTexObjectDestroy",
  ],
  "surface-object": [
    "hipSurfaceObject_t",
    out("hipCreateSurfaceObject", LATER),
    release("hipDestroySurfaceObject", LATER),
  ],
  library: [
    "hipLibrary_t",
    out("hipLibraryLoadData hipLibraryLoadFromFile", LATER),
    release("hipLibraryUnload", LATER),
  ],
  "external-memory": ["hipExternalMemory_t", "hipImportExternalMemory", "hipDestroyExternalMemory"],
  "external-semaphore": ["hipExternalSemaphore_t", "hipImportExternalSemaphore", "hipDestroyExternalSemaphore"],
  "graphics-resource": [
    "hipGraphicsResource_t",
    "hipGraphicsGLRegisterBuffer hipGraphicsGLRegisterImage",
    "hipGraphicsUnregisterResource",
  ],
  "graphics-mapping": [
    "hipGraphicsResource_t",
    subject("hipGraphicsMapResources", { argument: 1, byAddress: true, repeats: [0, 2] }),
    release("hipGraphicsUnmapResources", { argument: 1, arity: 3, byAddress: true }),
  ],
  context: ["hipCtx_t", "hipCtxCreate", "hipCtxDestroy"],
  "primary-context": [
    "hipDevice_t",
    subject("hipDevicePrimaryCtxRetain", { argument: 1 }),
    "hipDevicePrimaryCtxRelease",
  ],
  module: ["hipModule_t", "hipModuleLoad hipModuleLoadData hipModuleLoadDataEx", "hipModuleUnload"],
  linker: ["hipLinkState_t", out("hipLinkCreate", { argument: 3, ...LATER }), release("hipLinkDestroy", LATER)],
};

/** The kind of CUDA's, with HIP's calls for it. */
export function withHipCalls(kind: ResourceKind): ResourceKind {
  const rows = ROWS[kind.id];
  if (!rows) return kind;
  const [type, create, destroy] = rows;
  const releases = typeof destroy === "string" ? release(destroy) : destroy;
  // A texture object or an allocation handle is a pointer on AMD's platform and a number on NVIDIA's.
  const handle = { type, representation: type === "void*" ? "memory" : kind.representation } as const;
  const defaults = { releasedBy: releases[0]?.name, ...(type !== kind.type && { handle }) };
  const acquisitions = typeof create === "string" ? out(create) : create;
  return {
    ...kind,
    acquire: [...kind.acquire, ...acquisitions.map((call) => ({ ...defaults, ...call }))],
    release: [...kind.release, ...releases.map((call) => (type === kind.type ? call : { ...call, type }))],
  };
}

/** By the id of the state: the calls that read and set it, or that open and close it. An exchange does both. */
const STATE_ROWS: Readonly<Record<string, readonly [first: string, second?: string]>> = {
  device: ["hipGetDevice", "hipSetDevice"],
  context: ["hipCtxGetCurrent", "hipCtxSetCurrent"],
  "capture-mode": ["hipThreadExchangeStreamCaptureMode"],
  capture: ["hipStreamBeginCapture hipStreamBeginCaptureToGraph", "hipStreamEndCapture"],
  "context-stack": ["hipCtxPushCurrent", "hipCtxPopCurrent"],
};

export function withHipStateCalls(kind: StateKind): StateKind {
  const [first, second] = STATE_ROWS[kind.id] ?? [];
  if (first === undefined) return kind;
  if (kind.shape === "bracket") {
    const open = [...kind.open, ...names(first)];
    const fillsGiven = kind.fillsGiven && open.filter((name) => name.endsWith("ToGraph"));
    return { ...kind, open, close: kind.close.concat(second ?? []), fillsGiven };
  }
  if (second === undefined) return { ...kind, exchange: [...(kind.exchange ?? []), { name: first, argument: 0 }] };
  return {
    ...kind,
    get: [...kind.get, { name: first, argument: 0 }],
    set: [...kind.set, { name: second, argument: 0 }],
  };
}

/** It has no `unloaded` status, as none is documented, and no `errorStrings`, as its lookups always write a text. */
export const HIP: Library = {
  name: "HIP",
  isRocm: true,
  // The inline helpers of hip_complex.h share the prefix.
  functions: /^hip(?!(?:Double|Float)?Complex|Conjf?$|C(?:real|imag|add|sub|mul|div|abs|sqabs|fma)f?$)[A-Z]\w*$/,
  prefix: "hip[A-Z]",
  otherNames: /^HIP_(?:SUCCESS$|[A-Z\d_]+(?:DESC|DESCRIPTOR)$)/,
  enumerators: /^hip[A-Z][a-z]+[A-Z]\w*[A-Z]/,
  headers: ["hip/hip_runtime.h", "hip/hip_runtime_api.h"],
  status: { type: "hipError_t", success: "hipSuccess", isNodiscard: true },
  lastError: { get: "hipGetLastError", peek: "hipPeekAtLastError" },
  resources: [],
  parts: [
    ...parts("hipModuleGetFunction hipModuleGetTexRef hipHostGetDevicePointer hipGetMipmappedArrayLevel", 1, 0),
    ...parts("hipIpcGetMemHandle hipIpcGetEventHandle hipMemPoolExportPointer", 1, 0),
    // Unlike CUDA, HIP does not ask for the mapped buffer to be freed.
    ...parts("hipExternalMemoryGetMappedBuffer", 1, 0),
    ...parts("hipModuleGetGlobal", 2, 0),
  ],
  keepers: [{ name: "hipGraphAddMemFreeNode", argument: 4 }],
  contextGivers: names("hipCtxGetCurrent hipCtxPopCurrent").map((name) => ({ name, argument: 0 })),
  teardowns: ["hipDeviceReset"],
  calls: HIP_CALLS,
  sharedMemory: { cap: "hipFuncAttributeMaxDynamicSharedMemorySize", field: "dynamicSmemBytes", fieldType: "size_t" },
};

export const HIPRTC: Library = {
  name: "hipRTC",
  isRocm: true,
  functions: /^hiprtc[A-Z]\w*$/,
  prefix: "hiprtc",
  headers: ["hip/hiprtc.h"],
  status: { type: "hiprtcResult", success: "HIPRTC_SUCCESS" },
  resources: [
    object(
      "hipRTC program",
      "hiprtcProgram",
      "hiprtcCreateProgram",
      release("hiprtcDestroyProgram", { byAddress: true }),
    ),
    object(
      "hipRTC linker",
      "hiprtcLinkState",
      out("hiprtcLinkCreate", { argument: 3, ...LATER }),
      release("hiprtcLinkDestroy", LATER),
    ),
  ],
  parts: parts("hiprtcLinkComplete", 0, 1),
};
