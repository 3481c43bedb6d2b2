import type { Acquisition, Release, ResourceKind } from "../types";
import { kind, out, release, subject } from "./rows";

/** What one of the two APIs calls a handle, and how it makes and ends it. */
type Side = readonly [type: string, create: string | readonly Acquisition[], destroy: string | readonly Release[]];

/** A handle that the runtime and driver APIs share under two names. Either releases what the other acquired. */
function shared(
  noun: string,
  runtime: Side,
  driver: Side,
  details: Partial<Pick<ResourceKind, "representation" | "livesInContext">> = {},
): ResourceKind {
  const acquisitions = ([, create]: Side): readonly Acquisition[] =>
    typeof create === "string" ? out(create) : create;
  const releases = ([, , destroy]: Side): readonly Release[] =>
    typeof destroy === "string" ? release(destroy) : destroy;
  const handle = { type: driver[0], representation: details.representation ?? "opaque" };
  const releasedBy = releases(driver)[0]?.name;
  return kind({
    id: noun.toLowerCase().replaceAll(" ", "-"),
    noun,
    type: runtime[0],
    livesInContext: true,
    ...details,
    acquire: [acquisitions(runtime), acquisitions(driver).map((call) => ({ ...call, handle, releasedBy }))],
    release: [releases(runtime), releases(driver).map((call) => ({ ...call, type: handle.type }))],
  });
}

/** The registration calls for Direct3D, whose headers ship only on Windows. */
function direct3d(prefix: string): Acquisition[] {
  return [9, 10, 11].flatMap((version) => out(`${prefix}GraphicsD3D${version}RegisterResource`, { undeclared: true }));
}

function graphicsRegistrations(prefix: string): Acquisition[] {
  const calls = [
    "GLRegisterBuffer",
    "GLRegisterImage",
    "EGLRegisterImage",
    "VDPAURegisterVideoSurface",
    "VDPAURegisterOutputSurface",
  ];
  return [...calls.flatMap((call) => out(`${prefix}Graphics${call}`)), ...direct3d(prefix)];
}

function graphicsMapping(type: string, prefix: string): Side {
  return [
    type,
    subject(`${prefix}GraphicsMapResources`, { argument: 1, byAddress: true, repeats: [0, 2] }),
    release(`${prefix}GraphicsUnmapResources`, { argument: 1, arity: 3, byAddress: true }),
  ];
}

function eglStream(type: string, prefix: string, role: "Consumer" | "Producer"): Side {
  const connect = `${prefix}EGLStream${role}Connect`;
  return [
    type,
    role === "Consumer" ? `${connect} ${connect}WithFlags` : connect,
    release(`${prefix}EGLStream${role}Disconnect`, { byAddress: true }),
  ];
}

function asyncNotification(type: string, prefix: string): Side {
  return [
    type,
    out(`${prefix}DeviceRegisterAsyncNotification`, { argument: 3, repeats: [0] }),
    release(`${prefix}DeviceUnregisterAsyncNotification`, { argument: 1, arity: 2 }),
  ];
}

const OUTLIVES_CONTEXT = { livesInContext: false } as const;

export const SHARED_HANDLES: readonly ResourceKind[] = [
  shared(
    "stream",
    [
      "cudaStream_t",
      "cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority cudaExecutionCtxStreamCreate",
      "cudaStreamDestroy",
    ],
    ["CUstream", "cuStreamCreate cuStreamCreateWithPriority cuGreenCtxStreamCreate", "cuStreamDestroy"],
  ),
  shared(
    "event",
    [
      "cudaEvent_t",
      "cudaEventCreate cudaEventCreateWithFlags cudaIpcOpenEventHandle cudaEventCreateFromEGLSync",
      "cudaEventDestroy",
    ],
    ["CUevent", "cuEventCreate cuIpcOpenEventHandle cuEventCreateFromEGLSync", "cuEventDestroy"],
  ),
  shared(
    "graph",
    [
      "cudaGraph_t",
      [...out("cudaGraphCreate cudaGraphClone"), ...out("cudaStreamEndCapture", { argument: 1 })],
      "cudaGraphDestroy",
    ],
    [
      "CUgraph",
      [...out("cuGraphCreate cuGraphClone"), ...out("cuStreamEndCapture", { argument: 1 })],
      "cuGraphDestroy",
    ],
  ),
  shared(
    "executable graph",
    [
      "cudaGraphExec_t",
      "cudaGraphInstantiate cudaGraphInstantiateWithFlags cudaGraphInstantiateWithParams",
      "cudaGraphExecDestroy",
    ],
    [
      "CUgraphExec",
      "cuGraphInstantiate cuGraphInstantiateWithFlags cuGraphInstantiateWithParams",
      "cuGraphExecDestroy",
    ],
  ),
  shared(
    "memory pool",
    ["cudaMemPool_t", "cudaMemPoolCreate cudaMemPoolImportFromShareableHandle", "cudaMemPoolDestroy"],
    ["CUmemoryPool", "cuMemPoolCreate cuMemPoolImportFromShareableHandle", "cuMemPoolDestroy"],
    OUTLIVES_CONTEXT,
  ),
  shared(
    "CUDA array",
    ["cudaArray_t", "cudaMallocArray cudaMalloc3DArray", release("cudaFreeArray", { nullSafe: true })],
    ["CUarray", "cuArrayCreate cuArray3DCreate", "cuArrayDestroy"],
  ),
  shared(
    "mipmapped array",
    [
      "cudaMipmappedArray_t",
      "cudaMallocMipmappedArray cudaExternalMemoryGetMappedMipmappedArray",
      "cudaFreeMipmappedArray",
    ],
    ["CUmipmappedArray", "cuMipmappedArrayCreate cuExternalMemoryGetMappedMipmappedArray", "cuMipmappedArrayDestroy"],
  ),
  shared(
    "texture object",
    ["cudaTextureObject_t", "cudaCreateTextureObject", release("cudaDestroyTextureObject", { nullSafe: true })],
    ["CUtexObject", "cuTexObjectCreate", "cuTexObjectDestroy"],
    { representation: "integer" },
  ),
  shared(
    "surface object",
    ["cudaSurfaceObject_t", "cudaCreateSurfaceObject", "cudaDestroySurfaceObject"],
    ["CUsurfObject", "cuSurfObjectCreate", "cuSurfObjectDestroy"],
    { representation: "integer" },
  ),
  shared(
    "library",
    ["cudaLibrary_t", "cudaLibraryLoadData cudaLibraryLoadFromFile", "cudaLibraryUnload"],
    ["CUlibrary", "cuLibraryLoadData cuLibraryLoadFromFile", "cuLibraryUnload"],
    OUTLIVES_CONTEXT,
  ),
  shared(
    "external memory",
    ["cudaExternalMemory_t", "cudaImportExternalMemory", "cudaDestroyExternalMemory"],
    ["CUexternalMemory", "cuImportExternalMemory", "cuDestroyExternalMemory"],
  ),
  shared(
    "external semaphore",
    ["cudaExternalSemaphore_t", "cudaImportExternalSemaphore", "cudaDestroyExternalSemaphore"],
    ["CUexternalSemaphore", "cuImportExternalSemaphore", "cuDestroyExternalSemaphore"],
  ),
  shared(
    "graphics resource",
    ["cudaGraphicsResource_t", graphicsRegistrations("cuda"), "cudaGraphicsUnregisterResource"],
    ["CUgraphicsResource", graphicsRegistrations("cu"), "cuGraphicsUnregisterResource"],
  ),
  shared(
    "graphics mapping",
    graphicsMapping("cudaGraphicsResource_t", "cuda"),
    graphicsMapping("CUgraphicsResource", "cu"),
  ),
  shared(
    "EGL stream consumer",
    eglStream("cudaEglStreamConnection", "cuda", "Consumer"),
    eglStream("CUeglStreamConnection", "cu", "Consumer"),
  ),
  shared(
    "EGL stream producer",
    eglStream("cudaEglStreamConnection", "cuda", "Producer"),
    eglStream("CUeglStreamConnection", "cu", "Producer"),
  ),
  shared(
    "notification callback",
    asyncNotification("cudaAsyncCallbackHandle_t", "cuda"),
    asyncNotification("CUasyncCallbackHandle", "cu"),
    OUTLIVES_CONTEXT,
  ),
  shared(
    "log callback",
    ["cudaLogsCallbackHandle", out("cudaLogsRegisterCallback", { argument: 2 }), "cudaLogsUnregisterCallback"],
    ["CUlogsCallbackHandle", out("cuLogsRegisterCallback", { argument: 2 }), "cuLogsUnregisterCallback"],
    OUTLIVES_CONTEXT,
  ),
];
