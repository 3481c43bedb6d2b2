import { describe, expect, it } from "vitest";
import { casesFor, PATH_RULES, pathMessages, testFindings } from "../../../../test/support/rule-cases";

const OWN_STATUS = `
  class Status {
   public:
    Status() = default;
    Status(int code, const char* text);
    static Status OK() { return Status(); }
    static Status Broken(const char* text) { return Status(1, text); }
    bool ok() const { return code_ == 0; }
    int code_ = 0;
  };`;

describe("a status that is an object", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        ["a class in sight", OWN_STATUS, "Status", "Status::OK()", 'Status::Broken("x")', "ok"],
        ["a default-made one", OWN_STATUS, "Status", "Status()", 'Status(2, "x")', "ok"],
        [
          "one that is called an error",
          OWN_STATUS.replaceAll("Status", "Error"),
          "Error",
          "Error::Success",
          'Error(2, "x")',
          "ok",
        ],
        ["Abseil's", "", "absl::Status", "absl::OkStatus()", 'absl::InternalError("x")', "ok"],
        ["ONNX Runtime's", "", "common::Status", "Status::OK()", 'Status(RUNTIME, FAIL, "x")', "IsOK"],
        ["gRPC's", "", "grpc::Status", "grpc::Status::OK", 'grpc::Status(kBad, "x")', "ok"],
      ],
      "is followed for %s",
      (_, definition, type, success, failure, test) => `${definition}
      #define PASS_ON(call) do { ${type} status = (call); if (!status.${test}()) return status; } while (0)
      ${type} open(cudaStream_t* lane) {
        if (cudaStreamCreate(lane) != cudaSuccess) return ${failure};
        return ${success};
      }
      ${type} wait() { if (cudaDeviceSynchronize() != cudaSuccess) return ${failure}; return ${success}; }
      ${type} sound() { cudaStream_t lane; PASS_ON(open(&lane)); cudaStreamDestroy(lane); return ${success}; }
      ${type} waits() {
        cudaStream_t lane;
        PASS_ON(open(&lane)); // expect: leak-on-error
        PASS_ON(wait());
        cudaStreamDestroy(lane);
        return ${success};
      }
      ${type} refuses(int size) {
        cudaStream_t lane;
        PASS_ON(open(&lane)); // expect: leak-on-error
        if (size > 9) return ${failure};
        cudaStreamDestroy(lane);
        return ${success};
      }
      ${type} forgets() { cudaStream_t lane; PASS_ON(open(&lane)); return ${success}; } // expect: leak`,
    ),

    "starts as success": `${OWN_STATUS}
      Status run() {
        Status status;
        void* block;
        if (cudaMalloc(&block, 8) != cudaSuccess) status = Status::Broken("x");
        if (!status.ok()) return status;
        cudaFree(block);
        return status;
      }`,

    "is tied to the CUDA status that a function out of sight made it from": `
      absl::Status run() {
        void* block;
        auto status = ToStatus(cudaMalloc(&block, 8));
        if (!status.ok()) return status;
        cudaFree(block);
        return absl::OkStatus();
      }`,
  });
});

describe("a handle in a result that may be empty", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        ["std::optional<void*>", "std::nullopt", "!made", "*made"],
        ["std::optional<void*>", "std::nullopt", "!made.has_value()", "made.value()"],
        ["tl::expected<void*, std::string>", 'tl::make_unexpected("x")', "!made", "*made"],
        ["absl::StatusOr<void*>", 'absl::InternalError("x")', "!made.ok()", "*std::move(made)"],
        ["arrow::Result<void*>", 'Status::OutOfMemory("x")', "!made.ok()", "made.ValueOrDie()"],
      ],
      "is followed through %s, %s, %s and %s",
      (type, empty, isEmpty, content) => `
      ${type} make() { void* block; if (cudaMalloc(&block, 8) != cudaSuccess) return ${empty}; return block; }
      void* handsOn() { auto made = make(); if (${isEmpty}) return nullptr; return ${content}; }
      void frees() { auto made = make(); if (${isEmpty}) return; cudaFree(${content}); }
      void forgets() { auto made = make(); if (${isEmpty}) return; cudaMemset(${content}, 0, 8); } // expect: leak`,
    ),

    ...casesFor(
      [
        ["tl::expected<void, int>", "{}", "tl::unexpected(1)", "!opened"],
        ["std::optional<int>", "0", "{}", "!opened"],
        ["absl::StatusOr<int>", "count", 'absl::InternalError("x")', "!opened.ok()"],
      ],
      "tells success from failure in %s, which holds no handle",
      (type, filled, empty, isEmpty) => `
      ${type} open(cudaStream_t* lane, int count) {
        if (cudaStreamCreate(lane) != cudaSuccess) return ${empty};
        return ${filled};
      }
      void sound() { cudaStream_t lane; auto opened = open(&lane, 0); if (${isEmpty}) return; cudaStreamDestroy(lane); }
      ${type} refuses(int count) {
        cudaStream_t lane;
        cudaStreamCreate(&lane); // expect: leak-on-error
        if (count > 9) return ${empty};
        cudaStreamDestroy(lane);
        return ${filled};
      }`,
    ),

    ...casesFor(
      ["folly::makeUnexpected(1)", "Error(1)"],
      "may be empty after %s, where it else holds an object",
      (empty) => `
      struct Error { Error(int code) : code(code) {} int code; };
      struct Region { Region(int id) : id(id) {} int id; };
      folly::Expected<Region, Error> enrol(int id) { if (id < 0) return ${empty}; return Region(id); }
      void run(int id) {
        void* block;
        cudaMalloc(&block, 8); // expect: leak-on-error
        if (!enrol(id)) throw 1;
        cudaFree(block);
      }`,
    ),

    "is released through a parameter or a member, however the result was made": `
      void drop(std::optional<void*> block) { if (block) cudaFree(*block); }
      void converts() { void* block; cudaMalloc(&block, 8); drop(block); }
      void names() { void* block; cudaMalloc(&block, 8); drop(std::optional<void*>(block)); }
      struct Lane {
        void open() { cudaStream_t made; cudaStreamCreate(&made); stream = made; }
        ~Lane() { if (stream.has_value()) cudaStreamDestroy(stream.value()); }
        std::optional<cudaStream_t> stream;
      };`,
  });
});

describe("a handle beside its status", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        [
          "std::pair<cudaError_t, void*>",
          "{status, nullptr}",
          "{cudaSuccess, block}",
          "auto [failed, own] = make();",
          "failed",
          "own",
        ],
        [
          "std::pair<cudaError_t, void*>",
          "{status, nullptr}",
          "{status, block}",
          "auto made = make();",
          "made.first",
          "made.second",
        ],
        [
          "std::tuple<void*, bool>",
          "std::make_tuple(nullptr, false)",
          "std::make_tuple(block, true)",
          "auto [own, ok] = make();",
          "!ok",
          "own",
        ],
        ["Made", "{false, nullptr}", "{true, block}", "Made made = make();", "!made.ok", "made.block"],
      ],
      "is told from it in %s: %s, %s, %s",
      (type, failure, success, call, hasFailed, handle) => `
      struct Made { bool ok; void* block; };
      ${type} make() {
        void* block;
        cudaError_t status = cudaMalloc(&block, 8);
        if (status != cudaSuccess) return ${failure};
        return ${success};
      }
      void frees() { ${call} if (${hasFailed}) return; cudaFree(${handle}); }
      void forgets() { ${call} if (${hasFailed}) return; cudaMemset(${handle}, 0, 8); } // expect: leak`,
    ),
  );
});

describe("a test's assertion", () => {
  testFindings(PATH_RULES, {
    "leaves by a failure even where the test expects a call to fail": `
      void refusesNull() {
        void* block;
        cudaMalloc(&block, 8); // expect: leak-on-error
        ASSERT_EQ(cudaMemcpy(nullptr, block, 8, kind), cudaErrorInvalidValue);
        cudaFree(block);
      }`,
  });
});

describe("a call that fails has acquired nothing", () => {
  testFindings(PATH_RULES, {
    "holds for posix_memalign": `
      int stage() {
        void* block;
        if (posix_memalign(&block, 64, 64) != 0) return -1;
        cudaMemcpy(to, block, 64, kind);
        free(block);
        return 0;
      }
      int copies() {
        void* block;
        if (posix_memalign(&block, 64, 64)) return -1; // expect: leak-on-error
        if (cudaMemcpy(to, block, 64, kind) != cudaSuccess) return -1;
        free(block);
        return 0;
      }`,

    "holds for cuFile, whose status is a member of its result": `
      int reads() {
        CUfileHandle_t file;
        CUfileError_t status = cuFileHandleRegister(&file, &description); // expect: leak-on-error
        if (status.err != CU_FILE_SUCCESS) return -1;
        if (cudaDeviceSynchronize() != cudaSuccess) return -1;
        cuFileHandleDeregister(file);
        return 0;
      }
      int sound(void* block) {
        if (cuFileDriverOpen().err != CU_FILE_SUCCESS) return -1;
        if (cuFileBufRegister(block, 8, 0).err == CU_FILE_SUCCESS) cuFileBufDeregister(block);
        cuFileDriverClose();
        return 0;
      }`,

    "holds for a status that each side of an #if declares": `
      void* make(bool isPlain) {
        void* block = nullptr;
      #ifdef OTHER_VENDOR
        cudaError_t status = isPlain ? cudaMalloc(&block, 8) : otherMalloc(&block, 8);
      #else
        cudaError_t status = cudaMalloc(&block, 8);
      #endif
        if (status != cudaSuccess) return nullptr;
        return block;
      }`,
  });
});

describe("the cause of a leak", () => {
  it("is the call that throws, and not an earlier failure that the code lived with", async () => {
    const messages = await pathMessages(`void settle() { OR_THROW(cudaDeviceSynchronize()); }
      void clear() {
        void* block;
        if (cudaMalloc(&block, 4)) return;
        if (cudaMemset(block, 0, 4) != cudaSuccess) puts("not cleared");
        settle();
        cudaFree(block);
      }`);
    expect(messages).toEqual(["Device memory `block` leaks if the settle on line 7 throws"]);
  });

  testFindings(PATH_RULES, {
    "is no failure where a function returns the log level of one": `
      LogLevel probes(bool isLoud) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 4)); // expect: leak
        if (isLoud) return LogLevel::ERROR;
        cudaFree(block);
        return LogLevel::INFO;
      }`,
  });
});

describe("an exception that ends the process", () => {
  testFindings(PATH_RULES, {
    "leaks nothing": `
      void clear() noexcept { void* block; OR_THROW(cudaMalloc(&block, 8)); OR_THROW(cudaMemset(block, 0, 8)); cudaFree(block); }
      struct Pair {
        Pair() noexcept { OR_THROW(cudaMalloc(&one, 8)); OR_THROW(cudaMalloc(&two, 8)); }
        ~Pair() { cudaFree(one); cudaFree(two); }
        void *one, *two;
      };
      void mayThrow() noexcept(false) {
        void* block;
        OR_THROW(cudaMalloc(&block, 8)); // expect: leak-on-error
        OR_THROW(cudaMemset(block, 0, 8));
        cudaFree(block);
      }`,
  });
});

testFindings(PATH_RULES, {
  "no leak under a status in an unresolved class that is true on success": `
    void run() {
      void* block;
      Result made = cudaMalloc(&block, 8);
      if (made) {
        cudaMemset(block, 0, 8);
        cudaFree(block);
      }
    }`,

  "an unresolved type that is named like an error is true on failure": `
    void run() {
      void* block;
      DeviceError made = cudaMalloc(&block, 8); // expect: leak
      if (made) cudaFree(block);
    }`,
});
