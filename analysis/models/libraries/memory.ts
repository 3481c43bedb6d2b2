import type { ResourceKind } from "../types";
import { kind, out, release, subject, withV2 } from "./rows";

const DEVICE_POINTER = { type: "CUdeviceptr", representation: "integer" } as const;
const DRIVER_MEMORY = { handle: DEVICE_POINTER, releasedBy: "cuMemFree" } as const;
const DRIVER_ASYNC_MEMORY = { handle: DEVICE_POINTER, releasedBy: "cuMemFreeAsync" } as const;

const DEVICE_FREE = [
  ...release("cudaFree", { nullSafe: true }),
  ...release(withV2("cuMemFree"), { nullSafe: true, type: "CUdeviceptr" }),
];

/** Memory of the runtime and driver APIs. Either API releases what the other acquired. */
export const MEMORY: readonly ResourceKind[] = [
  kind({
    id: "device-memory",
    noun: "device memory",
    type: "void*",
    livesInContext: true,
    acquire: [
      out("cudaMalloc", { nullOnFailure: true }),
      out("cudaMallocPitch cudaExternalMemoryGetMappedBuffer cudaMemPoolImportPointer"),
      out("cudaMalloc3D", { field: "ptr", handle: { type: "cudaPitchedPtr", representation: "struct" } }),
      // C++ has an overload that takes a pool before the stream.
      out("cudaMallocAsync", { releasedBy: "cudaFreeAsync", repeats: [2], repeatsInOverload: { 4: [3] } }),
      out("cudaMallocFromPoolAsync", { releasedBy: "cudaFreeAsync", repeats: [3] }),
      out(withV2("cuMemAlloc"), { ...DRIVER_MEMORY, nullOnFailure: true }),
      out(`${withV2("cuMemAllocPitch")} cuExternalMemoryGetMappedBuffer cuMemPoolImportPointer`, DRIVER_MEMORY),
      out("cuMemAllocAsync", { ...DRIVER_ASYNC_MEMORY, repeats: [2] }),
      out("cuMemAllocFromPoolAsync", { ...DRIVER_ASYNC_MEMORY, repeats: [3] }),
    ],
    release: [
      DEVICE_FREE,
      release("cudaFreeAsync", { arity: 2, nullSafe: true }),
      release("cuMemFreeAsync", { arity: 2, type: "CUdeviceptr" }),
    ],
  }),
  kind({
    id: "managed-memory",
    noun: "managed memory",
    type: "void*",
    livesInContext: true,
    acquire: [out("cudaMallocManaged"), out("cuMemAllocManaged", DRIVER_MEMORY)],
    release: [DEVICE_FREE],
  }),
  kind({
    id: "pinned-memory",
    noun: "pinned memory",
    type: "void*",
    livesInContext: true,
    acquire: [
      out("cudaMallocHost"),
      out("cudaHostAlloc", { nullOnFailure: true }),
      out(`${withV2("cuMemAllocHost")} cuMemHostAlloc`, { releasedBy: "cuMemFreeHost" }),
    ],
    release: [release("cudaFreeHost cuMemFreeHost", { nullSafe: true })],
  }),
  kind({
    id: "host-registration",
    noun: "host memory registration",
    type: "void*",
    livesInContext: true,
    acquire: [subject("cudaHostRegister"), subject(withV2("cuMemHostRegister"), { releasedBy: "cuMemHostUnregister" })],
    release: [release("cudaHostUnregister cuMemHostUnregister")],
  }),
  kind({
    id: "ipc-mapping",
    noun: "IPC memory mapping",
    type: "void*",
    livesInContext: true,
    acquire: [
      out("cudaIpcOpenMemHandle"),
      out(withV2("cuIpcOpenMemHandle"), { handle: DEVICE_POINTER, releasedBy: "cuIpcCloseMemHandle" }),
    ],
    release: [release("cudaIpcCloseMemHandle"), release("cuIpcCloseMemHandle", { type: "CUdeviceptr" })],
  }),
];

/** The driver's virtual memory management. None of it belongs to a context. */
export const VIRTUAL_MEMORY: readonly ResourceKind[] = [
  kind({
    id: "allocation-handle",
    noun: "allocation handle",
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
