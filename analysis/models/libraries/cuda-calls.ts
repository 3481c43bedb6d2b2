/** The copies, fills, launches, waits and queries of the runtime, the driver and HIP. */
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

/** What all three name and order alike. */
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
    calls(`${prefix}DeviceSetMemPool`, { stores: { values: [1] } }),
    // A graph has no holder here: what is instantiated from it needs its buffers after it is gone.
    calls(family("GraphAdd(?:Mem(?:cpy|set)|Kernel|Event|Node)"), { stores: { values: [4, 5] } }),
    calls(family("Graph(?:Exec)?(?:Mem(?:cpy|set)|Kernel|Event[A-Za-z]+)NodeSet"), { stores: { values: [1, 2, 3] } }),
  ];
}

/** What HIP names and orders as the runtime does. */
function ofRuntime(prefix: string): CallRow[] {
  return [
    ...shared(prefix),
    ...withAsync(`${prefix}Memcpy`, { ...COPY, constPointer: 1 }, "destination source byteCount direction"),
    ...withAsync(`${prefix}MemcpyToSymbol`, { ...COPY, constPointer: 1 }, "symbol source byteCount _ direction"),
    ...withAsync(`${prefix}MemcpyFromSymbol`, COPY, "destination symbol byteCount _ direction"),
    ...withAsync(`${prefix}Memcpy2D`, { ...COPY, constPointer: 2 }, "destination _ source _ width height direction"),
    ...withAsync(`${prefix}Memcpy2DToArray`, COPY, "destination _ _ source _ width height direction"),
    ...withAsync(`${prefix}Memcpy2DFromArray`, COPY, "destination _ source _ _ width height direction"),
    calls(`${prefix}MemcpyPeer ${prefix}MemcpyPeerAsync`, { constPointer: 2 }),
    ...withAsync(`${prefix}Memset`, FILL, "destination value byteCount"),
    ...withAsync(`${prefix}Memset2D`, FILL, "destination _ value width height"),
    ...withAsync(`${prefix}Memset3D`, FILL, "destination value _"),
    calls(
      `${prefix}LaunchKernel ${prefix}LaunchCooperativeKernel`,
      LAUNCH,
      "kernel grid block kernelArguments sharedBytes stream",
    ),
    calls(`${prefix}DeviceSynchronize`, { action: "wait", waitsFor: "device" }),
    calls(`${prefix}DeviceReset`, { endsDeviceChosenBy: `${prefix}SetDevice` }),
    calls(`${prefix}PointerGetAttributes`, { describesPointer: 0 }),
  ];
}

export const RUNTIME_CALLS: readonly CallRow[] = [
  ...ofRuntime("cuda"),
  calls("cudaLaunchKernelEx", { ...LAUNCH, constPointer: 0 }),
  calls("cudaLaunchKernelExC", { ...LAUNCH, constPointer: 0 }, "parameters kernel kernelArguments"),
  calls("cudaKernelSetAttributeForDevice", {}, "kernel attribute value"),
];

/** What HIP names and orders as the driver does. */
function ofDriver(prefix: string): CallRow[] {
  const copy = "destination source byteCount";
  return [
    ...withAsync(`${prefix}MemcpyHtoD`, { ...COPY, direction: "hostToDevice" }, copy),
    ...withAsync(`${prefix}MemcpyDtoH`, { ...COPY, direction: "deviceToHost" }, copy),
    ...withAsync(`${prefix}MemcpyDtoD`, { ...COPY, direction: "deviceToDevice" }, copy),
    ...withAsync(`${prefix}MemsetD8`, FILL, "destination value byteCount"),
    ...withAsync(`${prefix}MemsetD16 ${prefix}MemsetD32`, FILL, "destination value elementCount"),
    calls(`${prefix}CtxSynchronize`, { action: "wait", waitsFor: "device" }),
    calls(`${prefix}PointerGetAttribute`, { describesPointer: 0 }),
    calls(`${prefix}ModuleLoad ${prefix}ModuleLoadData ${prefix}ModuleLoadDataEx`, { constPointer: 1 }),
  ];
}

const DRIVER_LAUNCH = "kernel grid _ _ block _ _ sharedBytes stream kernelArguments";

export const DRIVER_CALLS: readonly CallRow[] = [
  ...shared("cu"),
  ...ofDriver("cu"),
  calls("cuMemcpyHtoD cuMemcpyHtoDAsync", { constPointer: 1 }),
  ...withAsync("cuMemcpy", COPY, "destination source byteCount"),
  ...withAsync("cuMemcpy2D", { ...COPY, constPointer: 0 }, "parameters"),
  ...withAsync("cuMemsetD2D8 cuMemsetD2D16 cuMemsetD2D32", FILL, "destination _ value width height"),
  calls("cuLaunchKernel cuLaunchCooperativeKernel", LAUNCH, DRIVER_LAUNCH),
  calls("cuLaunchKernelEx", { ...LAUNCH, constPointer: 0 }, "parameters kernel kernelArguments"),
  calls("cuKernelSetAttribute", {}, "attribute value kernel"),
  calls("cuModuleLoadFatBinary", { constPointer: 1 }),
];

export const HIP_CALLS: readonly CallRow[] = [
  ...ofRuntime("hip"),
  ...ofDriver("hip"),
  calls("hipMemcpyWithStream", { ...COPY, constPointer: 1 }, "destination source byteCount direction stream"),
  calls("hipModuleLaunchKernel", LAUNCH, DRIVER_LAUNCH),
  calls("hipExtLaunchKernel hipExtModuleLaunchKernel hipModuleLaunchCooperativeKernel", LAUNCH),
  calls("hipLaunchKernelGGL hipExtLaunchKernelGGL", { isLaunchMacro: true }),
];
