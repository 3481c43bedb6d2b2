import type { ResourceKind } from "../types";
import { kind, out, release, result, subject } from "./rows";

const DEVICE_POINTER = { type: "CUdeviceptr", representation: "integer" } as const;
const DRIVER_MEMORY = { handle: DEVICE_POINTER, releasedBy: "cuMemFree" } as const;
const DRIVER_ASYNC_MEMORY = { handle: DEVICE_POINTER, releasedBy: "cuMemFreeAsync", outlivesContext: true } as const;

const ASYNC_MEMORY = { releasedBy: "cudaFreeAsync", outlivesContext: true } as const;

const DEVICE_FREE = [
  ...release("cudaFree", { nullSafe: true }),
  ...release("cuMemFree", { nullSafe: true, type: "CUdeviceptr" }),
];

/** Memory of the runtime and driver APIs. Either API releases what the other acquired. */
export const MEMORY: readonly ResourceKind[] = [
  kind({
    id: "device-memory",
    noun: "device memory",
    space: "device",
    type: "void*",
    livesInContext: true,
    acquire: [
      out("cudaMalloc", { nullOnFailure: true }),
      out("cudaMallocPitch cudaExternalMemoryGetMappedBuffer cudaMemPoolImportPointer"),
      out("cudaMalloc3D", { field: "ptr", handle: { type: "cudaPitchedPtr", representation: "struct" } }),
      // C++ has an overload that takes a pool before the stream.
      out("cudaMallocAsync", { ...ASYNC_MEMORY, repeats: [2], repeatsInOverload: { 4: [3] } }),
      out("cudaMallocFromPoolAsync", { ...ASYNC_MEMORY, repeats: [3] }),
      out("cuMemAlloc", { ...DRIVER_MEMORY, nullOnFailure: true }),
      out("cuMemAllocPitch cuExternalMemoryGetMappedBuffer cuMemPoolImportPointer", DRIVER_MEMORY),
      out("cuMemAllocAsync", { ...DRIVER_ASYNC_MEMORY, repeats: [2] }),
      out("cuMemAllocFromPoolAsync", { ...DRIVER_ASYNC_MEMORY, repeats: [3] }),
      result("device_malloc", { releasedBy: "device_free" }),
    ],
    release: [
      DEVICE_FREE,
      release("cudaFreeAsync", { arity: 2, nullSafe: true }),
      release("cuMemFreeAsync", { arity: 2, type: "CUdeviceptr" }),
      release("device_free"),
    ],
  }),
  kind({
    id: "managed-memory",
    noun: "managed memory",
    space: "managed",
    type: "void*",
    livesInContext: true,
    acquire: [out("cudaMallocManaged"), out("cuMemAllocManaged", DRIVER_MEMORY)],
    release: [DEVICE_FREE],
  }),
  kind({
    id: "pinned-memory",
    noun: "pinned memory",
    space: "pinned",
    type: "void*",
    livesInContext: true,
    acquire: [
      out("cudaMallocHost"),
      out("cudaHostAlloc", { nullOnFailure: true }),
      out("cuMemAllocHost cuMemHostAlloc", { releasedBy: "cuMemFreeHost" }),
    ],
    release: [release("cudaFreeHost cuMemFreeHost", { nullSafe: true })],
  }),
  kind({
    id: "host-registration",
    noun: "host memory registration",
    space: "pinned",
    type: "void*",
    livesInContext: true,
    acquire: [subject("cudaHostRegister"), subject("cuMemHostRegister", { releasedBy: "cuMemHostUnregister" })],
    release: [release("cudaHostUnregister cuMemHostUnregister")],
  }),
  kind({
    id: "ipc-mapping",
    noun: "IPC memory mapping",
    space: "device",
    type: "void*",
    livesInContext: true,
    acquire: [
      out("cudaIpcOpenMemHandle"),
      out("cuIpcOpenMemHandle", { handle: DEVICE_POINTER, releasedBy: "cuIpcCloseMemHandle" }),
    ],
    release: [release("cudaIpcCloseMemHandle"), release("cuIpcCloseMemHandle", { type: "CUdeviceptr" })],
  }),
];

/** The driver's virtual memory management. None of it belongs to a context. */
export const VIRTUAL_MEMORY: readonly ResourceKind[] = [
  kind({
    id: "allocation-handle",
    noun: "allocation handle",
    isCounted: true,
    type: "CUmemGenericAllocationHandle",
    representation: "integer",
    acquire: [
      out("cuMemCreate cuMemImportFromShareableHandle cuMulticastCreate"),
      out("cuMemRetainAllocationHandle", { recovers: "address-range" }),
    ],
    release: [release("cuMemRelease")],
  }),
  kind({
    id: "address-range",
    noun: "address range",
    ...DEVICE_POINTER,
    acquire: [out("cuMemAddressReserve", { repeats: [1] })],
    release: [release("cuMemAddressFree", { arity: 2 })],
  }),
  kind({
    id: "memory-mapping",
    noun: "memory mapping",
    ...DEVICE_POINTER,
    acquire: [subject("cuMemMap", { repeats: [1] })],
    release: [release("cuMemUnmap", { arity: 2 })],
  }),
];
