export type Api = "CUDA" | "CU" | "CUBLAS";

export const APIS = {
  CUDA: { type: "cudaError_t", success: "cudaSuccess" },
  CU: { type: "CUresult", success: "CUDA_SUCCESS" },
  CUBLAS: { type: "cublasStatus_t", success: "CUBLAS_STATUS_SUCCESS" },
} as const;

/** In a call, `$` stands for the handle, `$address` for its address, `$null` for null, and `@name` for a parameter. */
export interface Resource {
  readonly api: Api;
  readonly type: string;
  readonly isInteger?: boolean;
  readonly names: readonly string[];
  readonly acquire: readonly string[];
  readonly use: readonly string[];
  readonly release: string;
  /** The release where it is not checked, if its result may not simply be dropped. */
  readonly uncheckedRelease?: string;
  readonly nullSafe: boolean;
}

export const DEVICE_MEMORY: Resource = {
  api: "CUDA",
  type: "float*",
  names: ["weights", "scratch", "partial_sums", "device_input", "device_output"],
  acquire: ["cudaMalloc($address, BYTES)", "cudaMalloc((void**)&$, BYTES)"],
  use: ["cudaMemset($, 0, BYTES)", "cudaMemcpy($, @source, BYTES, cudaMemcpyHostToDevice)"],
  release: "cudaFree($)",
  nullSafe: true,
};

/** Device memory is listed three times, to be picked as often as real code has it. */
export const RESOURCES: readonly Resource[] = [
  DEVICE_MEMORY,
  DEVICE_MEMORY,
  { ...DEVICE_MEMORY, type: "void*", names: ["workspace", "buffer"], acquire: ["cudaMalloc(&$, BYTES)"] },
  {
    ...DEVICE_MEMORY,
    type: "int*",
    names: ["counters"],
    acquire: ["cudaMallocManaged($address, BYTES, cudaMemAttachGlobal)"],
  },
  {
    api: "CUDA",
    type: "float*",
    names: ["staging", "host_copy"],
    acquire: ["cudaMallocHost($address, BYTES)", "cudaHostAlloc($address, BYTES, cudaHostAllocDefault)"],
    use: ["cudaMemcpy($, @source, BYTES, cudaMemcpyDefault)"],
    release: "cudaFreeHost($)",
    nullSafe: true,
  },
  {
    api: "CUDA",
    type: "cudaStream_t",
    names: ["copy_stream", "side_stream"],
    acquire: ["cudaStreamCreate(&$)", "cudaStreamCreateWithFlags(&$, cudaStreamNonBlocking)"],
    use: ["cudaStreamSynchronize($)"],
    release: "cudaStreamDestroy($)",
    nullSafe: false,
  },
  {
    api: "CUDA",
    type: "cudaEvent_t",
    names: ["ready", "finished"],
    acquire: ["cudaEventCreate(&$)", "cudaEventCreateWithFlags(&$, cudaEventDisableTiming)"],
    use: ["cudaEventRecord($, @stream)"],
    release: "cudaEventDestroy($)",
    nullSafe: false,
  },
  {
    api: "CUDA",
    type: "cudaTextureObject_t",
    isInteger: true,
    names: ["texture"],
    acquire: ["cudaCreateTextureObject(&$, @image, @sampling, $null)"],
    use: ["cudaGetLastError()"],
    release: "cudaDestroyTextureObject($)",
    nullSafe: true,
  },
  {
    api: "CU",
    type: "CUdeviceptr",
    isInteger: true,
    names: ["arena", "lookup_table"],
    acquire: ["cuMemAlloc(&$, BYTES)"],
    use: ["cuMemsetD8($, 0, BYTES)"],
    release: "cuMemFree($)",
    nullSafe: true,
  },
  {
    api: "CUBLAS",
    type: "cublasHandle_t",
    names: ["blas"],
    acquire: ["cublasCreate(&$)"],
    use: ["cublasGetVersion($, @version)"],
    release: "cublasDestroy($)",
    nullSafe: false,
  },
];

/** Each parameter that generated code may take, in their order: its type, and what the driver passes. */
export const PARAMETERS: Readonly<Record<string, readonly [type: string, argument: string]>> = {
  source: ["const float*", '(const float*)"input"'],
  target: ["void*", "0"],
  count: ["int", "count"],
  wide: ["bool", "first != 0"],
  preview: ["bool", "second != 0"],
  device: ["int", "1"],
  stream: ["cudaStream_t", "fake_callers_stream()"],
  memory_pool: ["cudaMemPool_t", "0"],
  image: ["const struct cudaResourceDesc*", "0"],
  sampling: ["const struct cudaTextureDesc*", "0"],
  version: ["int*", "0"],
};
