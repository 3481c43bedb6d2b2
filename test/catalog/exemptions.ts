import type { Exemption } from "./compare";

export const EXEMPTIONS: readonly Exemption[] = [
  {
    calls:
      /MapFlags|TensorMap|ReserveSpaceSize|AttachMemAsync|PCHCreateStatus|RegisterEvents|LoggerOpenFile|CreateChannelDesc|CreateIdentityPermutation|create_identity_permutation|InitTransformDest|BackendFinalize|cuFuncLoad|ForceGspUnload|nvjpegStateAttach|ncclCommFinalize|_init_status/,
    reason: "despite the name, it leaves nothing to release and releases nothing",
  },
  { calls: /^rocsparse_hip_/, reason: "wrappers of HIP's allocators, for the library's own tests" },
  { calls: /^hip(?:Bind|Unbind)Texture/, reason: "a binding has no handle" },
  { calls: /^hip(?:Register(?:Api|Activity)Callback|\w+CallConfiguration)/, reason: "for profilers and the compiler" },
  { calls: /^(?:cu|cuGL|hip)Init$|^cudaInitDevice$/, reason: "no call undoes it" },
  {
    calls: /^cublasLt\w+Init|^cusparseLtMatmul(?:Descriptor|AlgSelection)Init/,
    reason: "it fills the caller's struct",
  },
  { calls: /Graph\w*(?:Node|ConditionalHandle)/, reason: "the graph owns its nodes and conditional handles" },
  { calls: /UserObject/, reason: "counts and flags given at run time decide who holds the references" },
  { calls: /^cuMulticast(?:Bind|Unbind)/, reason: "a binding has no handle: it is a range of an object, on a device" },
  { calls: /^(?:cu|hip)MemMapArrayAsync/, reason: "a field of its argument decides whether it maps or unmaps" },
  { calls: /GL\w+BufferObject/, reason: "deprecated since CUDA 3.0, and keyed by OpenGL's names" },
  { calls: /ConsumerReleaseFrame/, reason: "the connection owns its frames" },
  { calls: /^nvml\w*(?:Gpu|Compute)Instance/, reason: "a MIG instance is meant to outlive the process" },
  { calls: /^nvmlSystemEventSet/, reason: "the handle travels in two different request structs" },
  {
    calls: /^nvshmemx?_(?:hostlib_|cumodule_|culibrary_)?(?:init|finalize)/,
    reason: "collective set-up and shutdown, which one process must not undo alone",
  },
  {
    calls: /^nvshmemx_(?:buffer_unregister_all|buffer_\w+_symmetric|qp_create)/,
    reason: "no release takes what the acquisition gave",
  },
];

/** Libraries that are not held against headers, and why. */
export const UNCHECKED: Readonly<Record<string, string>> = {
  nvJPEG2000: "conda-forge has the library without its header",
  ...Object.fromEntries(
    ["hipBLAS", "hipBLASLt", "hipFFT", "hipSOLVER", "rocBLAS", "rocFFT", "rocSOLVER", "MIOpen"].map((name) => [
      name,
      "neither Debian 12 nor conda-forge has its headers",
    ]),
  ),
  cuTensorNet: "conda-forge has no package of it",
  PyTorch: "its functions are C++",
  Thrust: "its functions are templates",
  MPI: "it has no handles",
  TensorRT: "it has no handles",
  cuDLA: "it has no rows",
  C: "the standard fixes its signatures",
};

/** Calls of later releases than the headers of ROCm that Debian 12 has, in rows that cannot be marked `undeclared`. */
export const NEWER_THAN_HEADERS =
  /^(?:hip(?:StreamBeginCaptureToGraph|GraphAddMemFreeNode|Memcpy3DPeer(?:Async)?|EventRecordWithFlags|LaunchHostFunc|ThreadExchangeStreamCaptureMode)|hiprtcLinkComplete) is not declared$/;
