import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

describe("a smart pointer to a handle", () => {
  testFindings(PATH_RULES, {
    "leaves the handle to a deleter of its own": `
      using Lane = std::unique_ptr<cudaStream_t, LaneDeleter>;
      Lane open() {
        Lane lane(new cudaStream_t);
        if (cudaStreamCreate(lane.get()) != cudaSuccess) lane.reset();
        return lane;
      }
      bool uses() { auto lane = open(); if (!lane) return false; OR_THROW(cudaStreamSynchronize(*lane)); return true; }
      void shares() {
        std::shared_ptr<cudaEvent_t> done(new cudaEvent_t, endEvent);
        OR_THROW(cudaEventCreate(done.get()));
      }
      void resets() { Lane lane; lane.reset(new cudaStream_t); OR_THROW(cudaStreamCreate(lane.get())); }
      struct Pair { void* block; };
      void nests() { std::shared_ptr<Pair> pair(new Pair, endPair); OR_THROW(cudaMalloc(&pair->block, 8)); }
      void adopts() { auto* raw = new cudaStream_t; cudaStreamCreate(raw); Lane lane(raw); }`,

    "frees only the handle's own few bytes without one": `
      void plain() {
        std::unique_ptr<cudaStream_t> lane(new cudaStream_t);
        cudaStreamCreate(lane.get()); // expect: leak
      }`,
  });
});

describe("a capture that is paused", () => {
  testFindings(PATH_RULES, {
    "gets its graph back when it goes on": `
      void resume(cudaGraph_t graph) { cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, mode); }
      void pauses() { cudaGraph_t graph; cudaStreamEndCapture(stream, &graph); resume(graph); }
      void inPlace() {
        cudaGraph_t graph;
        cudaStreamEndCapture(stream, &graph);
        cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, mode);
      }
      void fills() {
        cudaGraph_t graph;
        cudaGraphCreate(&graph, 0); // expect: leak
        cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, mode);
        cudaStreamEndCapture(stream, &graph);
      }`,
  });
});

describe("a handle that is put away", () => {
  testFindings(PATH_RULES, {
    "may go back to a pool in the destructor": `
      struct Pooled {
        Pooled() { cudaEventCreate(&event); }
        ~Pooled() { auto& idle = registry.events[device]; idle.push(event); }
        cudaEvent_t event;
      };
      struct Waits {
        Waits() { cudaEventCreate(&event); } // expect: member-leak
        ~Waits() { cudaEventSynchronize(event); }
        cudaEvent_t event;
      };`,

    "may go into a map piecewise": `
      struct Slots {
        void add(int key) {
          cudaDeviceSynchronize();
          slots.emplace(std::piecewise_construct, std::forward_as_tuple(key), std::forward_as_tuple(new int(1)));
        }
        std::map<int, std::unique_ptr<int>> slots;
      };`,

    ...casesFor(
      ["Block{memory}", "std::optional<Block>(Block{memory})", "std::optional<Block>(std::in_place, memory)"],
      "may be inside the full optional %s",
      (full) => `
        struct Block { void* memory; };
        std::optional<Block> make() { void* memory; if (cudaMalloc(&memory, 8)) return std::nullopt; return ${full}; }
        void keeps(std::vector<Block>& all) { auto made = make(); if (made) all.push_back(made.value()); }
        void drops() { auto made = make(); } // expect: leak`,
    ),
  });
});

describe("a release that is put off", () => {
  testFindings(
    ["leak", "leak-on-error", "use-after-release", "double-release"],
    casesFor(
      [
        "SCOPE_EXIT { cudaFree(block); };",
        "SCOPE_FAIL { cudaFree(block); }",
        "BOOST_SCOPE_EXIT(block) { cudaFree(block); } BOOST_SCOPE_EXIT_END",
        "APP_DEFER(cudaFree(block));",
        "ON_SCOPE_EXIT({ cudaFree(block); });",
        "ON_SCOPE_EXIT([&] { cudaFree(block); });",
        "absl::Cleanup undo = [&] { cudaFree(block); };",
      ],
      "by %s comes after the uses, on every way out",
      (guard) => `void fill() {
        void *block, *other;
        OR_THROW(cudaMalloc(&block, 8));
        ${guard}
        OR_THROW(cudaMemset(block, 0, 8));
        cudaMalloc(&other, 8); // expect: leak
      }`,
    ),
  );

  testFindings(
    PATH_RULES,
    casesFor(
      ["__attribute__((cleanup(drop))) void* block = NULL;", "void* block __attribute__((__cleanup__(drop)));"],
      "by %s holds for that variable alone",
      (declaration) => `
        void fill() {
          ${declaration}
          void* other;
          cudaMalloc(&block, 8);
          cudaMalloc(&other, 8); // expect: leak
        }`,
    ),
  );
});

describe("a handle that passes through the language or its library", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "return std::make_optional(block);",
        "return std::assume_aligned<16>(block);",
        "return std::construct_at(block);",
        "return std::align(64, 8, block, size);",
        "return memset(block, 0, size);",
        "return strcpy(block, name);",
        "all.resize(1, block);",
        "std::fill_n(std::back_inserter(all), 1, block);",
        "dropAll(block, nullptr);",
        "sizes[block] = size;",
        "co_return block;",
        "co_yield block;",
        "co_await send(block);",
      ],
      "is handed on by %s",
      (statement) => `
      template <class... Types> void dropAll(Types... blocks) { (cudaFreeHost(blocks), ...); }
      auto make(std::vector<char*>& all, size_t size) { char* block; cudaMallocHost(&block, size); ${statement} }`,
    ),

    "is not handed on by being filled": `
      void clear(size_t size) {
        char* block;
        cudaMallocHost(&block, size); // expect: leak
        memset(block, 0, size);
        std::fill(block, block + size, 0);
      }`,
  });
});

describe("a kernel that a helper looks up", () => {
  testFindings(PATH_RULES, {
    "keeps its module in use": `
      CUfunction kernelIn(CUmodule& module) { CUfunction kernel; OR_EXIT(cuModuleGetFunction(&kernel, module, "fill")); return kernel; }
      CUfunction load() { CUmodule module; OR_EXIT(cuModuleLoadData(&module, image)); return kernelIn(module); }
      void drops() {
        CUmodule module;
        OR_EXIT(cuModuleLoadData(&module, image)); // expect: leak
        kernelIn(module);
      }`,
  });
});

describe("a member that the destructor does not name", () => {
  testFindings(PATH_RULES, {
    "ends with its context": `
      struct Session {
        Session() { cuCtxCreate(&context, 0, 0); cuMemAlloc(&block, 8); }
        ~Session() { cuCtxDestroy(context); }
        CUcontext context;
        CUdeviceptr block;
      };
      struct Solver {
        Solver() { cudaMalloc(&block, 8); } // expect: member-leak
        ~Solver() { cudaDeviceSynchronize(); }
        void* block;
      };`,

    "is released by a lambda that the constructor puts away, but not by its scope guard": `
      struct Stored {
        Stored() { cudaMalloc(&block, 8); end = [this] { cudaFree(block); }; }
        ~Stored() { end(); }
        void* block;
        std::function<void()> end;
      };
      struct Registered {
        Registered(Arena& arena) { cudaMalloc(&block, 8); arena.onClose([own = block] { cudaFree(own); }); }
        void* block;
      };
      struct Undone {
        Undone() {
          auto undo = [this] { cudaFree(block); };
          cudaMalloc(&block, 8); // expect: member-leak
          if (cudaMemset(block, 0, 8)) { undo(); throw 1; }
        }
        void* block;
      };`,
  });
});

describe("a function with an ellipsis", () => {
  testFindings(PATH_RULES, {
    "may release the arguments that it picks, but not those that it prints": `
      void freeAll(int count, ...) { va_list rest; va_start(rest, count); while (count--) cudaFree(va_arg(rest, void*)); }
      void tell(const char* format, ...) { va_list rest; va_start(rest, format); vprintf(format, rest); }
      void frees() { void *one, *two; cudaMalloc(&one, 8); cudaMalloc(&two, 8); freeAll(2, one, two); }
      void tells() { void* one; cudaMalloc(&one, 8); tell("%p", one); } // expect: leak`,
  });
});

describe("a handle that a helper caches in an object from elsewhere", () => {
  testFindings(PATH_RULES, {
    "is only lent to the caller, however many paths lie between": `
      struct Entry { CUmodule module; };
      CUmodule load(int key, int level) {
        Entry* entry = entryOf(key);
        if (level > 1) note(1);
        if (isLoud()) note(2);
        if (isSlow()) note(3);
        CUmodule module;
        if (cuModuleLoadData(&module, image)) return nullptr;
        entry->module = module;
        return module;
      }
      void warmsUp() { load(1, 2); }`,
  });
});
