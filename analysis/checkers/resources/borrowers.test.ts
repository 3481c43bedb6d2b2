import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

function using(statements: string, mark = ""): string {
  return `
    void work(int count) {
      float* cells;
      cudaMallocManaged(&cells, 8); ${mark}
      ${statements};
    }`;
}

describe("a library that is known to borrow", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "nvcompBatchedZstdCompressAsync(cells, count)",
        "custatevecApplyMatrix(handle, cells, count)",
        "cutensornetContract(handle, plan, cells)",
        "new (cells) Counter()",
        "cblas_sscal(count, 2, cells, 1)",
        "magma_ssetvector(count, source, 1, cells, 1, queue)",
        "glBufferData(GL_ARRAY_BUFFER, 8, cells, GL_STATIC_DRAW)",
        "cuda::std::fill(cells, cells + count, 0)",
        "thrust::for_each(cells, cells + count, Square())",
        'DEBUG_PRINT("at %p", cells)',
        "thrust::host_vector<float> copy(cells, cells + count)",
        "static std::vector<float> all; all.assign(cells, cells + count)",
        "static std::vector<float> all; all.insert(all.end(), cells, cells + count)",
        'std::ofstream file("out"); file.write((const char*)cells, 8)',
      ],
      "leaves the buffer to its owner in %s",
      (statements) => using(statements, "// expect: leak"),
    ),

    ...casesFor(
      [
        "cudssMatrixCreateDn(&shared, count, cells)",
        "magma_free(cells)",
        "thrust::host_vector<float*> table(1, cells)",
        "Channel channel; channel.write(cells, 8)",
      ],
      "is not what %s calls",
      (statements) => using(statements),
    ),

    "still writes through the addresses that it is given": using(
      "size_t needed = 0; nvcompGetTempSize(cells, &needed); if (needed > 0) return; cudaFree(cells)",
      "// expect: leak",
    ),

    "hands the elements of a range to the function of for_each": `
      void run() {
        cudaStream_t lanes[2];
        cudaStreamCreate(&lanes[0]);
        std::for_each(lanes, lanes + 1, Closer());
      }`,
  });
});

describe("a method named enqueue", () => {
  testFindings(PATH_RULES, {
    "borrows where it takes a stream as TensorRT's does": using(
      "cudaStream_t lane = 0; void* all[] = {cells}; context.enqueue(1, all, lane, nullptr)",
      "// expect: leak",
    ),

    "may keep the buffer anywhere else": using("jobs.enqueue(1, cells, count, nullptr)"),
  });
});

describe("the low bits of an array's element", () => {
  testFindings(PATH_RULES, {
    "are no handle": `
      void work() {
        float* cells[2];
        for (int at = 0; at < 2; at++) cudaMalloc(&cells[at], 8); // expect: leak
        for (int at = 0; at < 2; at++) report((uintptr_t)cells[at] & 15);
      }`,
  });
});

describe("a thrust::device_ptr", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      ["view(cells)", "view{cells}", "view = thrust::device_pointer_cast(cells)"],
      "owns nothing as %s",
      (made) => using(`thrust::device_ptr<float> ${made}; thrust::sort(view, view + count)`, "// expect: leak"),
    ),

    ...casesFor(
      ["cudaFree(view.get())", "cudaFree(thrust::raw_pointer_cast(view))", "thrust::device_free(view)", "all = view"],
      "stands for its pointer in %s",
      (ending) => using(`thrust::device_ptr<float> view(cells); ${ending}`),
    ),

    "is not another library's class of that name": using("gpu::device_ptr<float> owner(cells)"),
  });
});

describe("a helper that calls the lambda which it is given", () => {
  const timing = (body: string, lambda: string, mark = ""): string =>
    `
      template <class Work> void repeat(Work&& work, cudaStream_t lane) { work(lane); ${body}; }
      void measure() {
        cudaStream_t lane;
        cudaStreamCreate(&lane); ${mark}
        repeat([&](cudaStream_t given) { ${lambda}; }, lane);
      }`;

  testFindings(PATH_RULES, {
    "only borrows an argument that the lambda borrows": timing(
      "cudaStreamSynchronize(lane)",
      "step<<<1, 1, 0, given>>>()",
      "// expect: leak",
    ),

    ...casesFor(
      ["cudaStreamDestroy(given)", "pool.add(given)", "current = given"],
      "may be done with it after %s",
      (lambda) => timing("", lambda),
    ),

    "may keep it by itself": timing("pool.add(lane)", "step<<<1, 1, 0, given>>>()"),

    "does not keep a buffer of bytes that the lambda's kernel works on": `
      void repeat(const std::function<void()>& work) { work(); }
      void measure() {
        unsigned char* bytes;
        cudaMalloc(&bytes, 8); // expect: leak
        repeat([&] { step<<<1, 1>>>(bytes); });
      }`,
  });
});
