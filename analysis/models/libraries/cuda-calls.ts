/** The copies, fills, launches, waits and queries of the runtime and the driver. */
import type { CallModel, CallRow } from "../types";
import { calls, names } from "./rows";

const COPY = { action: "copy" } as const;
const FILL = { action: "fill" } as const;
const LAUNCH = { action: "launch", isAsynchronous: true } as const;

/** Each call, and its `Async` form, which takes a stream as well. */
function withAsync(list: string, model: CallModel, signature: string): CallRow[] {
  const queued = names(list).map((name) => `${name}Async`);
  return [
    calls(list, model, signature),
    calls(queued.join(" "), { ...model, isAsynchronous: true }, `${signature} stream`),
  ];
}

/** What the two APIs name and order alike. */
function shared(prefix: string): CallRow[] {
  const family = (pattern: string): RegExp => new RegExp(`^${prefix}${pattern}`);
  return [
    calls(family("Memcpy"), COPY),
    calls(family("Memset"), FILL),
    calls(family("Launch(?:Cooperative)?Kernel"), LAUNCH),
    calls(/Async$/, { isAsynchronous: true }),
    calls(/PointerGet|AddressReserve|GetAddressRange/, { accesses: "address" }),
    calls(/HostFunc|UserObjectCreate/, { callsBack: true }),
    calls(/Profiler/, { isBestEffort: true }),
    ...withAsync(`${prefix}MemcpyPeer`, { ...COPY, direction: "deviceToDevice" }, "destination _ source _ byteCount"),
    ...withAsync(`${prefix}Memcpy3D ${prefix}Memcpy3DPeer`, { ...COPY, constPointer: 0 }, "parameters"),
    calls(`${prefix}GraphLaunch`, { action: "launchGraph", isAsynchronous: true }, "_ stream"),
    calls(`${prefix}LaunchHostFunc ${prefix}StreamAddCallback`, { isAsynchronous: true }, "stream"),
    calls(
      `${prefix}EventRecord ${prefix}EventRecordWithFlags`,
      { action: "record", isAsynchronous: true },
      "event stream",
    ),
    calls(`${prefix}StreamWaitEvent`, { action: "order", isAsynchronous: true }, "stream event"),
    calls(`${prefix}StreamSynchronize`, { action: "wait", waitsFor: "stream" }, "stream"),
    calls(`${prefix}EventSynchronize`, { action: "wait", waitsFor: "event" }, "event"),
    calls(`${prefix}StreamQuery`, { action: "query" }, "stream"),
    calls(`${prefix}EventQuery`, { action: "query" }, "event"),
    calls(`${prefix}FuncSetAttribute`, {}, "kernel attribute value"),
    calls(`${prefix}LibraryLoadData`, { constPointer: 1 }),
  ];
}

export const RUNTIME_CALLS: readonly CallRow[] = [
  ...shared("cuda"),
  ...withAsync("cudaMemcpy", { ...COPY, constPointer: 1 }, "destination source byteCount direction"),
  ...withAsync("cudaMemcpyToSymbol", { ...COPY, constPointer: 1 }, "symbol source byteCount _ direction"),
  ...withAsync("cudaMemcpyFromSymbol", COPY, "destination symbol byteCount _ direction"),
  ...withAsync("cudaMemcpy2D", { ...COPY, constPointer: 2 }, "destination _ source _ width height direction"),
  ...withAsync("cudaMemcpy2DToArray", COPY, "destination _ _ source _ width height direction"),
  ...withAsync("cudaMemcpy2DFromArray", COPY, "destination _ source _ _ width height direction"),
  calls("cudaMemcpyPeer cudaMemcpyPeerAsync", { constPointer: 2 }),
  ...withAsync("cudaMemset", FILL, "destination value byteCount"),
  ...withAsync("cudaMemset2D", FILL, "destination _ value width height"),
  ...withAsync("cudaMemset3D", FILL, "destination value _"),
  calls("cudaLaunchKernel cudaLaunchCooperativeKernel", LAUNCH, "kernel grid block kernelArguments sharedBytes stream"),
  calls("cudaLaunchKernelEx", { ...LAUNCH, constPointer: 0 }),
  calls("cudaLaunchKernelExC", { ...LAUNCH, constPointer: 0 }, "parameters kernel kernelArguments"),
  calls("cudaDeviceSynchronize", { action: "wait", waitsFor: "device" }),
  calls("cudaDeviceReset", { endsDeviceChosenBy: "cudaSetDevice" }),
  calls("cudaKernelSetAttributeForDevice", {}, "kernel attribute value"),
  calls("cudaPointerGetAttributes", { describesPointer: 0 }),
];

const DRIVER_LAUNCH = "kernel grid _ _ block _ _ sharedBytes stream kernelArguments";

export const DRIVER_CALLS: readonly CallRow[] = [
  ...shared("cu"),
  ...withAsync("cuMemcpy", COPY, "destination source byteCount"),
  ...withAsync("cuMemcpyHtoD", { ...COPY, direction: "hostToDevice", constPointer: 1 }, "destination source byteCount"),
  ...withAsync("cuMemcpyDtoH", { ...COPY, direction: "deviceToHost" }, "destination source byteCount"),
  ...withAsync("cuMemcpyDtoD", { ...COPY, direction: "deviceToDevice" }, "destination source byteCount"),
  ...withAsync("cuMemcpy2D", { ...COPY, constPointer: 0 }, "parameters"),
  ...withAsync("cuMemsetD8", FILL, "destination value byteCount"),
  ...withAsync("cuMemsetD16 cuMemsetD32", FILL, "destination value elementCount"),
  ...withAsync("cuMemsetD2D8 cuMemsetD2D16 cuMemsetD2D32", FILL, "destination _ value width height"),
  calls("cuLaunchKernel cuLaunchCooperativeKernel", LAUNCH, DRIVER_LAUNCH),
  calls("cuLaunchKernelEx", { ...LAUNCH, constPointer: 0 }, "parameters kernel kernelArguments"),
  calls("cuCtxSynchronize", { action: "wait", waitsFor: "device" }),
  calls("cuKernelSetAttribute", {}, "attribute value kernel"),
  calls("cuPointerGetAttribute", { describesPointer: 0 }),
  calls("cuModuleLoad cuModuleLoadData cuModuleLoadDataEx cuModuleLoadFatBinary", { constPointer: 1 }),
];
