import type { Dialect } from "./dialect";

/** HIP's name, and CUDA's, where they differ in more than the prefix. The first for a name of CUDA's is the one to write. */
const RENAMED: readonly (readonly [hip: string, cuda: string])[] = [
  ["hipHostMalloc", "cudaHostAlloc"],
  ["hipHostFree", "cudaFreeHost"],
  ["hipModuleLaunchKernel", "cuLaunchKernel"],
  ["hipMemcpyParam2D", "cuMemcpy2D"],
  ["hipMemcpyParam2DAsync", "cuMemcpy2DAsync"],
  ["hipDrvMemcpy3D", "cuMemcpy3D"],
  ["hipDrvMemcpy3DAsync", "cuMemcpy3DAsync"],
  ["hipPointerGetAttribute", "cuPointerGetAttribute"],
  ["hipFree", "cudaFree"],
  ["hipFree", "cuMemFree"],
  ["hipHostFree", "cuMemFreeHost"],
];

/** HIP's own calls, each with one of CUDA's that has the same rows. They are read, and never written. */
const VARIANTS: Readonly<Record<string, string>> = {
  hipExtMallocWithFlags: "cudaMalloc",
  hipExtStreamCreateWithCUMask: "cudaStreamCreate",
};

/** HIP has one prefix for both APIs. These are the calls that it takes from the driver's. */
const OF_DRIVER =
  /^hip(?:Ctx|DevicePrimaryCtx|Module|Init$|(?:Mipmapped)?Array(?:3D)?(?:Create|Destroy)|Tex(?:Object|Ref)|Memcpy[ADH]to|MemsetD|Mem(?:Address|Alloc|Create|Export|Import|GetAddress|Map|Release|Retain|Unmap))/;

/** RCCL has NCCL's own names. */
const PREFIXES: readonly (readonly [hip: string, cuda: string])[] = [
  ["hiprtc", "nvrtc"],
  ...["blas", "sparse", "fft", "solver", "rand"].map((library) => [`hip${library}`, `cu${library}`] as const),
  ["hip", "cuda"],
  ["hip", "cu"],
];

function withPrefix(name: string, from: string, to: string): string | undefined {
  return name.startsWith(from) && /^[A-Z]/.test(name.slice(from.length)) ? to + name.slice(from.length) : undefined;
}

export const HIP: Dialect = {
  read(spelling) {
    if (!spelling.startsWith("hip")) return undefined;
    const own = VARIANTS[spelling] ?? RENAMED.find(([hip]) => hip === spelling)?.[1];
    if (own !== undefined) return own;
    if (OF_DRIVER.test(spelling)) return withPrefix(spelling, "hip", "cu");
    return PREFIXES.map(([hip, cuda]) => withPrefix(spelling, hip, cuda)).find(Boolean);
  },
  write: (name) =>
    RENAMED.find(([, cuda]) => cuda === name)?.[0] ??
    PREFIXES.map(([hip, cuda]) => withPrefix(name, cuda, hip)).find(Boolean) ??
    name,
};
