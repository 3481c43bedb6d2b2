import { describe, expect, test } from "vitest";
import { checkSources, fixSources } from "../../../test/support/in-memory";
import { ALL_RULES, casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

const MUST = `#define MUST(call) do { if ((call) != hipSuccess) throw Failure(); } while (0)\n`;

function hipFile(text: string): Record<string, string> {
  return { "main.hip": MUST + text };
}

async function fixed(text: string): Promise<string> {
  return (await fixSources(hipFile(text), { unsafe: true }))["main.hip"] ?? "";
}

describe("the libraries of ROCm", () => {
  const rows = [
    ["void*", "hipMalloc(&h, 8)", "hipFree(h)"],
    ["void*", "hipHostMalloc(&h, 8)", "hipHostFree(h)"],
    ["void*", "hipMallocAsync(&h, 8, stream)", "hipFreeAsync(h, stream)"],
    ["hipModule_t", "hipModuleLoad(&h, path)", "hipModuleUnload(h)"],
    ["hiprtcProgram", "hiprtcCreateProgram(&h, path, path, 0, 0, 0)", "hiprtcDestroyProgram(&h)"],
    ["hipblasHandle_t", "hipblasCreate(&h)", "hipblasDestroy(h)"],
    ["hipsparseMatDescr_t", "hipsparseCreateMatDescr(&h)", "hipsparseDestroyMatDescr(h)"],
    ["hipfftHandle", "hipfftCreate(&h)", "hipfftDestroy(h)"],
    ["hipsolverHandle_t", "hipsolverDnCreate(&h)", "hipsolverDnDestroy(h)"],
    ["hiprandGenerator_t", "hiprandCreateGenerator(&h, kind)", "hiprandDestroyGenerator(h)"],
    ["rocblas_handle", "rocblas_create_handle(&h)", "rocblas_destroy_handle(h)"],
    ["rocsparse_mat_info", "rocsparse_create_mat_info(&h)", "rocsparse_destroy_mat_info(h)"],
    ["rocfft_execution_info", "rocfft_execution_info_create(&h)", "rocfft_execution_info_destroy(h)"],
    ["rocsolver_rfinfo", "rocsolver_create_rfinfo(&h, blas)", "rocsolver_destroy_rfinfo(h)"],
    ["miopenTensorDescriptor_t", "miopenCreateTensorDescriptor(&h)", "miopenDestroyTensorDescriptor(h)"],
  ] as const;
  test.each(rows)("a %s from %s is released by %s", async (type, acquire, release) => {
    const text = `void f(hipStream_t stream) {\n  ${type} h;\n  if (${acquire} != 0) return;\n}\n`;
    expect((await checkSources(hipFile(text))).map(({ rule }) => rule)).toEqual(["leak"]);
    expect(await fixed(text)).toContain(release);
  });
});

describe("the rules", () => {
  testFindings(ALL_RULES, {
    "a launch by macro borrows, and needs a check": hipFile(`
      void f() {
        float* out;
        MUST(hipMalloc(&out, 8)); // expect: leak
        hipLaunchKernelGGL(HIP_KERNEL_NAME(fill<float, 4>), dim3(1), dim3(32), 0, 0, out); // expect: unchecked-launch
      }`),
    "the device is not set back": hipFile(`
      void f() {
        int before;
        MUST(hipGetDevice(&before));
        MUST(hipSetDevice(1)); // expect: state-not-restored
        MUST(hipDeviceSynchronize());
        MUST(hipSetDevice(before));
      }`),
    "pinned memory needs its own release": hipFile(`
      void f() {
        void* staging;
        MUST(hipHostMalloc(&staging, 8));
        MUST(hipFree(staging)); // expect: mismatched-release
      }`),
    "the last error is read twice": hipFile(`
      void f() {
        if (hipGetLastError() != hipSuccess) puts(hipGetErrorString(hipGetLastError())); // expect: wrong-status
      }`),
    "a lookup of an error string always gives one": hipFile(`
      void f(hipError_t code) {
        const char* text;
        (void)hipDrvGetErrorString(code, &text);
        puts(text);
      }`),
    "a static owner has no status of an unloaded runtime to fear": hipFile(`
      struct Pool { void* block; Pool() = default; Pool(const Pool&) = delete; ~Pool() { if (hipFree(block) != hipSuccess) abort(); } };
      static Pool pool;
      void* f() { return pool.block; }`),
  });

  test("a launch is checked with HIP's call", async () => {
    expect(await fixed("void f() {\n  fill<<<1, 1>>>();\n}\n")).toContain("MUST(hipGetLastError());");
  });

  test("a release drops HIP's status with a cast", async () => {
    const text =
      "int f() {\n  void* p;\n  if (hipMalloc(&p, 8)) return 1;\n  if (late) return 2;\n  return hipFree(p);\n}\n";
    expect(await fixed(text)).toContain("(void)hipFree(");
  });
});

describe("the branches for ROCm", () => {
  testFindings(PATH_RULES, {
    "are analysed": `
      void f() {
      #ifdef USE_ROCM
        void* block;
        OR_EXIT(hipMalloc(&block, 8)); // expect: leak
      #endif
      }`,
    "may acquire what a converted call releases": `
      void f() {
        void* block;
      #ifdef USE_ROCM
        OR_EXIT(hipExtMallocWithFlags(&block, 8, 0));
      #else
        OR_EXIT(cudaMalloc(&block, 8));
      #endif
        cudaFree(block);
      }`,
    ...casesFor(
      ["__HIP_PLATFORM_AMD__", "APP_USE_HIP"],
      "under %s are those under USE_ROCM",
      (setting) => `
      void f() {
        hipEvent_t done;
      #ifdef USE_ROCM
        OR_EXIT(hipEventCreate(&done));
      #endif
      #ifdef ${setting}
        (void)hipEventDestroy(done);
      #endif
      }`,
    ),
    "do not decide what a check means where CUDA's headers define it too": {
      "amd.h": "#define TRY(call) if (call) abort()",
      "nvidia.h": "#define TRY(call) if (call) throw 1",
      "main.cu": `
        #ifdef USE_ROCM
        #include "amd.h"
        #else
        #include "nvidia.h"
        #endif
        void f() {
          void* block;
          TRY(cudaMalloc(&block, 8)); // expect: leak-on-error
          TRY(cudaMemset(block, 0, 8));
          cudaFree(block);
        }`,
    },
  });
});
