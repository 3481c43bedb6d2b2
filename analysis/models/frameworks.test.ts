import { describe, expect, test } from "vitest";
import { checkSources } from "../../test/support/in-memory";
import { CHECKS } from "../../test/support/marked";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

/** A stream is held while the statement runs. */
function holding(statement: string, mark = "", header = ""): string {
  return `${header && `#include <${header}>`}
    void f(const at::Tensor& input, const std::string& text, std::map<int, int>& table, std::optional<int> limit, cv::Mat image) {
      cudaStream_t stream;
      OR_EXIT(cudaStreamCreate(&stream)); ${mark}
      ${statement}
      cudaStreamDestroy(stream);
    }`;
}

const LEAKS = "// expect: leak-on-error";

describe("what throws", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "auto out = torch::empty_like(input);",
        "auto dense = input.contiguous();",
        "thrust::device_vector<float> values(count);",
        "thrust::sort(first, last);",
        "rmm::device_uvector<int> values(count, view);",
        "int count = std::stoi(text);",
        "int found = table.at(key);",
        "int most = limit.value();",
        "CV_Assert(rows > 0);",
        'if (rows < 0) cv::error(-5, "rows", "f", "file", 1);',
        'CAFFE_ENFORCE_GT(rows, 0, "rows");',
        "PADDLE_ENFORCE_EQ(rows, 1, why());",
        "TVM_FFI_CHECK_EQ(rows, 1, ValueError) << rows;",
        "TVM_FFI_ICHECK_NOTNULL(lookup());",
        "C10_HIP_CHECK(hipDeviceSynchronize());",
      ],
      "%s",
      (statement) => holding(statement, LEAKS),
    ),
    ...casesFor(
      [
        "thrust::device_vector<float> values;",
        "if (table.count(key)) use(table.at(key));",
        "if (limit) use(limit.value());",
        "float corner = image.at<float>(row, column);",
        "C10_CUDA_IGNORE_ERROR(cudaDeviceSynchronize());",
        "C10_CUDA_CLEAR_ERROR();",
        "cudaSafeCall(cudaDeviceSynchronize());",
      ],
      "not %s",
      (statement) => holding(statement),
    ),
    ...casesFor(
      [
        ["cudaSafeCall(cudaDeviceSynchronize());", "opencv2/core/cuda/common.hpp"],
        ["CUDA_ENFORCE(cudaDeviceSynchronize());", "caffe2/core/common_gpu.h"],
        ["CUDA_RETURN_IF_ERROR(cudaDeviceSynchronize());", "core/providers/cuda/cuda_common.h"],
        ["REQUIRE(cudaDeviceSynchronize() == cudaSuccess);", "catch2/catch_test_macros.hpp"],
      ],
      "%s, with %s",
      (statement, header) => holding(statement, LEAKS, header),
    ),
    "a status that is handled by other means goes on": `
      void f() {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); ${LEAKS}
        if (C10_CUDA_ERROR_HANDLED(cudaMemset(block, 0, 8)) != cudaSuccess) return;
        cudaFree(block);
      }`,
  });
});

describe("a tensor that is made of memory", () => {
  const wrapping = (rest: string, mark = ""): string => `
    at::Tensor f(at::TensorOptions how, Undo undo) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8)); ${mark}
      return torch::from_blob(block, {2}${rest});
    }`;
  testFindings(PATH_RULES, {
    ...casesFor(["", ", how", ", {1}, torch::kCUDA"], "does not own it: from_blob(…%s)", (rest) =>
      wrapping(rest, "// expect: leak"),
    ),
    ...casesFor(
      [", [](void* data) { cudaFree(data); }, how", ", undo, how", ", {1}, cudaFree"],
      "owns it: from_blob(…%s)",
      (rest) => wrapping(rest),
    ),
  });

  test("gets no fix that frees the memory under it", async () => {
    const [leak] = await checkSources({ "main.cu": CHECKS + wrapping("") });
    expect(leak?.fixes).toEqual([]);
  });
});

describe("PyTorch's current stream", () => {
  const switching = (guard: string, mark = ""): string => `
    void f(at::cuda::CUDAStream side, int rows) {
      auto before = at::cuda::getCurrentCUDAStream();
      ${guard}
      at::cuda::setCurrentCUDAStream(side); ${mark}
      TORCH_CHECK(rows > 0);
      at::cuda::setCurrentCUDAStream(before);
    }`;
  testFindings(PATH_RULES, {
    "is not set back": switching("", "// expect: state-not-restored"),
    "is set back by a guard": switching("c10::cuda::CUDAStreamGuard guard(before);"),
  });
});
