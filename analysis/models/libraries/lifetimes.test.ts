import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

function allocating(statements: string, mark = ""): string {
  return `
    void f(cublasHandle_t blas, cufftHandle plan, cudaGraph_t graph, Context* engine, void** out, std::atomic<void*>& slot,
           std::map<int, void*>& table, cudaIpcMemHandle_t* exported) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8)); ${mark}
      ${statements}
    }`;
}

describe("what outlasts a call", () => {
  testFindings([...PATH_RULES, "use-after-release", "double-release"], {
    ...casesFor(
      [
        "cublasSetWorkspace(blas, block, 8);",
        "cufftSetWorkArea(plan, block);",
        'engine->setTensorAddress("input", block);',
        "MPI_Isend(block, 8, MPI_BYTE, 1, 0, world, &pending);",
        "cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, block, source, 8, cudaMemcpyDefault);",
        "cudaGraphAddMemFreeNode(&node, graph, nullptr, 0, block);",
        "OR_EXIT(cudaIpcGetMemHandle(exported, block));",
        "std::memcpy(out, &block, sizeof block);",
        "std::atomic_store(&slot, block);",
        "table.emplace_hint(table.end(), 1, block);",
        "if (never) { cudaFree(block); std::unreachable(); } cudaFree(block);",
      ],
      "nothing is lost by %s",
      (statements) => allocating(statements),
    ),
    "a workspace that is freed on one path leaks on the other": allocating(
      "cublasSetWorkspace(blas, block, 8); OR_THROW(cudaDeviceSynchronize()); cudaFree(block);",
      "// expect: leak-on-error",
    ),
    "a workspace does not outlast the function's own handle": allocating(
      "cublasHandle_t own; OR_EXIT(cublasCreate(&own)); cublasSetWorkspace(own, block, 8); cublasDestroy(own);",
      "// expect: leak",
    ),
    "a workspace goes with the handle that is handed out": allocating(
      "cublasHandle_t own; OR_EXIT(cublasCreate(&own)); cublasSetWorkspace(own, block, 8); *out = own;",
    ),
    "a linked image needs its linker": `
      void* f() {
        CUlinkState linker;
        OR_EXIT(cuLinkCreate(0, nullptr, nullptr, &linker));
        void* image;
        OR_EXIT(cuLinkComplete(linker, &image, nullptr));
        return image;
      }`,
    "a reset leaves stream-ordered memory alive": `
      void f(bool frees) {
        void *kept, *lost;
        OR_EXIT(cudaMallocAsync(&kept, 8, 0));
        OR_EXIT(cudaMallocAsync(&lost, 8, 0)); // expect: leak
        cudaDeviceReset();
        cudaFree(kept);
      }`,
    "one reference less does not end the primary context": `
      void f(CUdevice device) {
        CUcontext context;
        CUdeviceptr block;
        OR_EXIT(cuDevicePrimaryCtxRetain(&context, device));
        OR_EXIT(cuMemAlloc(&block, 8)); // expect: leak
        cuDevicePrimaryCtxRelease(device);
      }`,
    "a guard that holds the address of a handle releases it": `
      void f() {
        nvrtcProgram unit;
        OR_EXIT(nvrtcCreateProgram(&unit, source, "a.cu", 0, nullptr, nullptr));
        std::unique_ptr<nvrtcProgram, void (*)(nvrtcProgram*)> closer(&unit, close_program);
      }`,
    "Thrust's memory needs a release, and another function of that name gives none": `
      void f() {
        auto freed = thrust::device_malloc<int>(4);
        thrust::device_free(freed);
        auto lost = thrust::device_malloc<int>(4); // expect: leak
        void* other = device_malloc(4);
      }`,
    "a device communicator needs a release": `
      void f(ncclComm_t comm) {
        ncclDevComm_t freed, lost;
        OR_EXIT(ncclDevCommCreate(comm, &needs, &freed));
        OR_EXIT(ncclDevCommCreate(comm, &needs, &lost)); // expect: leak
        ncclDevCommDestroy(comm, &freed);
      }`,
  });
});
