import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../test/support/rule-cases";

function given(statement: string, mark = "", before = ""): string {
  return `${before}
    void run(int count, cudaStream_t lane) {
      float* rows;
      OR_EXIT(cudaMalloc(&rows, 8)); ${mark}
      ${statement}
    }`;
}

describe("an unresolved function", () => {
  testFindings(PATH_RULES, {
    "borrows a buffer that it is given with a stream": given("blur(rows, count, lane);", "// expect: leak"),
    "borrows a buffer that it is declared only to read": given(
      "sum(rows);",
      "// expect: leak",
      "float sum(const float*);",
    ),
    "borrows a buffer that another of its callers releases": given(
      "blur(rows);",
      "// expect: leak",
      "void other(float* mine) { blur(mine); cudaFree(mine); }",
    ),
    "borrows a stream": `
      void run(float* rows) {
        cudaStream_t lane;
        OR_EXIT(cudaStreamCreate(&lane)); // expect: leak
        blur(rows, lane);
      }`,
    "may keep a stream that is all a method is given": `
      void run(Engine* engine) {
        cudaStream_t lane;
        OR_EXIT(cudaStreamCreate(&lane));
        engine->useLane(lane);
      }`,
    ...casesFor(
      [
        "blur(rows);",
        "register_rows(rows, lane);",
        "freeLater(rows, lane);",
        "blur(&rows, lane);",
        "blur(rows, lane, [] {});",
      ],
      "may keep the buffer in %s",
      (statement) => given(statement),
    ),
  });
});

describe("quiet", () => {
  testFindings(PATH_RULES, {
    "for a flag that an unresolved function may only be shown": given(
      "bool skip = false; show(skip); if (skip) return; cudaFree(rows);",
    ),
    "for a handle that is handed on as text": given('char text[32]; sprintf(text, "%p", rows); announce(text);'),
    "for a handle that is handed on as bytes": given("fwrite(&rows, sizeof rows, 1, stdout);"),
    "for a throw that the end of the process follows": given(
      "if (count < 0) { complain(count); exit(1); } cudaFree(rows);",
      "",
      "void complain(int count) { if (count < -9) throw 1; }",
    ),
    "for a throw on a type that is not supported": given(
      "count = width<int>(); cudaFree(rows);",
      "",
      "template <class T> int width() { if constexpr (std::is_integral_v<T>) return 4; else throw 1; }",
    ),
    "for an optional output that every caller gives": `
      static void make(void** out) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8));
        if (out) *out = block;
      }
      void run() { void* block; make(&block); cudaFree(block); }`,
    "for an unresolved test of a status, after which one side clears the output": `
      void make(void** out) {
        if (judge(cudaMalloc(out, 8))) return;
        *out = nullptr;
      }`,
    "for a second try, of a call that only the destructor explains": `
      struct Ring {
        Ring() {
          OR_EXIT(cudaSetDevice(0));
          int code = ringAlloc(FAST, &ring, &view);
          if (code != RING_SUCCESS || !view) {
            code = ringAlloc(SLOW, &ring, &view);
            if (code != RING_SUCCESS) throw 1;
          }
        }
        ~Ring() { ringFree(ring); }
        char *ring, *view;
      };`,
    "for an index that has replaced -1": `
      int pick(const int* ids, int count, cudaStream_t* out) {
        cudaStream_t lane;
        int picked = -1;
        for (int at = 0; at < count; at++)
          if (cudaStreamCreateWithPriority(&lane, 0, ids[at]) == cudaSuccess) { picked = ids[at]; break; }
        if (picked < 0) return -1;
        *out = lane;
        return 0;
      }`,
    "for the graph of a capture that is known to be broken": `
      void drop(cudaStream_t lane) {
        cudaStreamCaptureStatus status;
        cudaStreamIsCapturing(lane, &status);
        if (status != cudaStreamCaptureStatusInvalidated) return;
        cudaGraph_t graph;
        cudaStreamEndCapture(lane, &graph);
      }`,
    "for an unresolved object that is made only for its end, just before a change": `
      void run(int device) {
        int before;
        cudaGetDevice(&before);
        Bookmark bookmark;
        cudaSetDevice(device);
        OR_THROW(cudaDeviceSynchronize());
        cudaSetDevice(before);
      }`,
  });
});

describe("still lost", () => {
  testFindings(PATH_RULES, {
    "where a flag keeps its value": given(
      "bool ready = false; ask(ready); if (!ready) return; cudaFree(rows);",
      "// expect: leak",
    ),
    "where a call's result replaces -1": given(
      "int file = -1; file = openIt(count); if (file == -1) return; cudaFree(rows);",
      "// expect: leak",
    ),
    "on a failure path, where a function with no result has printed an error": given(
      'if (!ready()) { fprintf(stderr, "not ready"); return; } cudaFree(rows);',
      "// expect: leak-on-error",
    ),
    "where a caller leaves the optional output out": `
      static void make(void** out) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); // expect: leak
        if (out) *out = block;
      }
      void run() { make(nullptr); }`,
  });
});
