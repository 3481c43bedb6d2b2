import { expect, test } from "vitest";
import { checkSources, fixSources, type Sources } from "../../../test/support/in-memory";
import { CHECKS } from "../../../test/support/marked";
import { diff } from "../../../test/support/marked-diff";
import { testFixes } from "../../../test/support/rule-cases";

const OWNER = /^Make .* a std::unique_ptr/;
const OTHERS = /^(?!Make )/;

testFixes(
  {
    "members that a constructor loses become owners, and a checked release stays checked": diff`
 #include <memory>
 #include "checks.h"
 class Probe {
  public:
-  Probe() : cells_(NULL) {
-    OR_THROW(cudaEventCreate(&tick_));
-    OR_THROW(cudaMalloc((void**)&this->cells_, 64));
-    OR_THROW(cudaEventRecord(tick_));
+  Probe() : cells_(nullptr) {
+    cudaEvent_t new_tick = nullptr;
+    OR_THROW(cudaEventCreate(&new_tick));
+    tick_.reset(new_tick);
+    float *new_cells = nullptr;
+    OR_THROW(cudaMalloc((void**)&new_cells, 64));
+    this->cells_.reset(new_cells);
+    OR_THROW(cudaEventRecord(tick_.get()));
   }
   Probe(const Probe&) = delete;
   Probe& operator=(const Probe&) = delete;
   ~Probe() noexcept(false) {
-    if (cells_) cudaFree(cells_);
-    OR_THROW(cudaEventDestroy(tick_));
+    if (cells_) cells_.reset();
+    OR_THROW(cudaEventDestroy(tick_.release()));
   }
-  void run() { fill<<<1, 1>>>(cells_ + 1); }
+  void run() { fill<<<1, 1>>>(cells_.get() + 1); }
 
  private:
+  struct CudaEventDeleter {
+    using pointer = cudaEvent_t;
+    void operator()(cudaEvent_t handle) const { cudaEventDestroy(handle); }
+  };
+  struct CudaFreeDeleter {
+    void operator()(void *ptr) const { cudaFree(ptr); }
+  };
   // When it began.
-  cudaEvent_t tick_;
-  float *cells_, *cursor_ = nullptr;
+  std::unique_ptr<cudaEvent_t, CudaEventDeleter> tick_;
+  std::unique_ptr<float, CudaFreeDeleter> cells_;
+  float *cursor_ = nullptr;
 };
`,
  },
  OTHERS,
);

const NO_COPIES = "Lane(const Lane&) = delete; Lane& operator=(const Lane&) = delete;";

function lane({
  methods = "",
  copies = NO_COPIES,
  fields = "cudaStream_t stream_;",
  access = "private",
  after = "",
}): string {
  return `#include "checks.h"
class Lane {
 public:
  Lane() {
    OR_THROW(cudaStreamCreate(&stream_));
  }
  ${copies}
  ${methods}
 ${access}:
  ${fields}
};
${after}
`;
}

async function titles(files: Sources): Promise<string[]> {
  const findings = await checkSources({ "checks.h": CHECKS, ...files });
  const leaks = findings.filter(({ rule }) => /^(?:member|constructor)-leak$/.test(rule));
  expect(leaks).not.toEqual([]);
  return leaks.flatMap(({ fixes }) => fixes.map(({ title }) => title));
}

test.each([
  ["whose copies are deleted", {}],
  ["with a field that cannot be copied", { copies: "std::mutex lock;" }],
  ["that nothing copies", { copies: "", after: "void run() { Lane lane; }" }],
  ["with a getter", { methods: "cudaStream_t stream() const { return stream_; }" }],
  ["that lends it to a lambda", { methods: "void wait() { retry([&] { cudaStreamSynchronize(stream_); }); }" }],
  [
    "beside another with a member of that name",
    { after: "struct Other { int stream_; int get() { return stream_; } };" },
  ],
])("an owner comes first in a class %s", async (_, parts) => {
  expect((await titles({ "a.cu": lane(parts) }))[0]).toMatch(OWNER);
});

test.each([
  ["is public", { access: "public" }],
  ["is protected", { access: "protected" }],
  ["may be copied", { copies: "" }],
  ["may be assigned", { copies: "Lane(const Lane&) = delete;" }],
  ["has friends", { methods: "friend class Pool;" }],
  ["has a macro that may declare friends", { methods: "GRANT_ACCESS(LaneTest);" }],
  ["has a method that is not in view", { methods: "void wait();" }],
  ["is given out by reference", { methods: "cudaStream_t& stream() { return stream_; }" }],
  [
    "is given out through an alias of a reference",
    { methods: "using Slot = cudaStream_t&; Slot stream() { return stream_; }" },
  ],
  ["is given out by address", { methods: "const cudaStream_t* stream() { return &stream_; }" }],
  ["is copied to a variable", { methods: "void wait() { auto own = stream_; cudaStreamSynchronize(own); }" }],
  ["may be borrowed", { methods: "void use(cudaStream_t other) { stream_ = other; }" }],
  ["is forgotten on purpose", { methods: "void abandon() { stream_ = nullptr; }" }],
  ["is measured", { methods: "int size() { return sizeof(stream_); }" }],
  ["is another object's", { methods: "bool same(const Lane& other) { return other.stream_ == nullptr; }" }],
  ["is named by a macro", { methods: "void wait() { WAIT; }", after: "#define WAIT cudaStreamSynchronize(stream_)" }],
  [
    "is named in code that is switched off",
    { methods: "void wait() {\n#if 0\ncudaStreamSynchronize(stream_);\n#endif\n}" },
  ],
  ["is named by a nested class", { methods: "struct Peek { bool on(Lane& lane) { return lane.stream_; } };" }],
  ["is named on the device", { methods: "__host__ __device__ bool on() { return !stream_; }" }],
  [
    "is named in a lambda for the device",
    { methods: "void run() { each([=] __device__(int) { return !stream_; }); }" },
  ],
  ["is named by another field", { fields: "cudaStream_t stream_ = nullptr;\n  bool off_ = !stream_;" }],
])("no owner where the member %s", async (_, parts) => {
  expect((await titles({ "a.cu": lane(parts) })).filter((title) => OWNER.test(title))).toEqual([]);
});

function pair(destructor: string): string {
  return lane({ methods: `~Lane() { ${destructor} }`, fields: "cudaStream_t stream_;\n  bool owns_;" }).replace(
    "&stream_));",
    "&stream_));\n    OR_THROW(cudaDeviceSynchronize());",
  );
}

test("a short handler comes before an owner", async () => {
  const all = await titles({ "a.cu": pair("cudaStreamDestroy(stream_);") });
  expect([all[0], all.at(-1)]).toEqual([expect.stringContaining("try/catch"), expect.stringMatching(OWNER)]);
});

test.each([
  "if (owns_) cudaStreamDestroy(stream_);",
  "if (!owns_) return; cudaStreamDestroy(stream_);",
  'cudaStreamDestroy(stream_); printf("%p", stream_);',
])("no owner where the destructor is `%s`", async (destructor) => {
  expect((await titles({ "a.cu": pair(destructor) })).filter((title) => OWNER.test(title))).toEqual([]);
});

function split(include: string): Sources {
  return {
    "checks.h": CHECKS,
    "table.h": `#pragma once\n${include}\nclass Table {\n public:\n  Table();\n  void clear();\n\n private:\n  std::mutex lock_;\n  int* rows_;\n};\n`,
    "table.cu": `#include "table.h"\n#include "checks.h"
Table::Table() {
  OR_THROW(cudaMalloc(&rows_, 64));
}
void Table::clear() { OR_THROW(cudaMemset(rows_, 0, 64)); }
`,
  };
}

test("the header and the source file change together", async () => {
  const fixed = await fixSources(split("#include <cuda_runtime.h>"), { unsafe: true });
  expect(fixed["table.h"]).toMatch(/#include <memory>[^]*std::unique_ptr<int, CudaFreeDeleter> rows_;/);
  expect(fixed["table.cu"]).toContain("cudaMemset(rows_.get(), 0, 64)");
});

test.each(["", "#ifdef WITH_GPU\n#include <cuda_runtime.h>\n#endif"])(
  "no deleter goes into a header that some build reads without the library (%j)",
  async (include) => {
    expect((await titles(split(include))).filter((title) => OWNER.test(title))).toEqual([]);
  },
);
