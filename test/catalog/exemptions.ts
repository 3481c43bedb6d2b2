import type { Exemption } from "./compare";

export const EXEMPTIONS: readonly Exemption[] = [
  {
    calls:
      /MapFlags|TensorMap|ReserveSpaceSize|AttachMemAsync|PCHCreateStatus|RegisterEvents|LoggerOpenFile|CreateChannelDesc|CreateIdentityPermutation|InitTransformDest|BackendFinalize|cuFuncLoad|ForceGspUnload|nvjpegStateAttach|ncclCommFinalize|_init_status/,
    reason: "despite the name, it leaves nothing to release and releases nothing",
  },
  { calls: /^cu(?:GL)?Init$|^cudaInitDevice$/, reason: "no call undoes it" },
  {
    calls: /^cublasLt\w+Init|^cusparseLtMatmul(?:Descriptor|AlgSelection)Init/,
    reason: "it fills the caller's struct",
  },
  { calls: /Graph\w*(?:Node|ConditionalHandle)/, reason: "the graph owns its nodes and conditional handles" },
  { calls: /UserObject/, reason: "counts and flags given at run time decide who holds the references" },
  { calls: /^cuMulticast(?:Bind|Unbind)/, reason: "a binding has no handle: it is a range of an object, on a device" },
  { calls: /^cuMemMapArrayAsync/, reason: "a field of its argument decides whether it maps or unmaps" },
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
  MPI: "it has no rows",
  TensorRT: "it has no rows",
  cuDLA: "it has no rows",
  C: "the standard fixes its signatures",
};
