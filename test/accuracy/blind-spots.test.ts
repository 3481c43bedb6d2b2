/** What is missed; docs/limits.md shows the main kinds. Each case has a fault, where its mark is. */
import { describe } from "vitest";
import { casesFor, PATH_RULES, testExpectedFailures } from "../support/rule-cases";

/** A function that acquires `block`, and loses it in these statements. */
function losing(statements: string, { before = "", rule = "leak" } = {}): string {
  return `${before}
    void run(int count, bool isDone) {
      void* block;
      OR_EXIT(cudaMalloc(&block, 8)); // expect: ${rule}
      ${statements}
    }`;
}

function repeated(count: number, line: (at: number) => string): string {
  return Array.from({ length: count }, (_, at) => line(at)).join("\n");
}

const WRAPPER = "void* take() { void* block; cudaMalloc(&block, 8); return block; }";
const TAKER = `void wait() { cudaDeviceSynchronize(); }
  void run() { void* block = take(); } // expect: leak`;

describe("a handle is taken to be kept", () => {
  testExpectedFailures(PATH_RULES, {
    "by an unresolved function": losing("inspect(block);"),
    "by a virtual method": losing("viewer->show(block);", {
      before: "struct Viewer { virtual void show(void*) = 0; }; Viewer* viewer;",
    }),
    "past four calls": losing("look5(block);", {
      before: `void look0(void* block) {}\n${repeated(5, (at) => `void look${at + 1}(void* block) { look${at}(block); }`)}`,
    }),
    "by a callee with too many paths": losing("look(block, count);", {
      before: `void look(void* block, int count) {
        ${repeated(400, (at) => `if (wants(${at})) OR_THROW(cudaMemset(block, ${at}, count));`)}
      }`,
    }),
    ...casesFor(
      [
        "cv::Mat view(1, 8, 0, block);",
        "std::mdspan view((char*)block, 8);",
        "cub::DoubleBuffer<void> view(block, 0);",
      ],
      "by the view in %s",
      (statement) => losing(statement),
    ),
    "once it is in a global": losing("latest = block; forget();", {
      before: "void* latest; void forget() { latest = nullptr; }",
    }),
    "once it is in an object from elsewhere": losing("current()->block = block; current()->block = nullptr;"),
    "once its address is shifted": losing("size_t page = (size_t)block >> 12;"),
    "once another member of its union is read": `
      void run() {
        union { void* block; unsigned long bits; } word;
        OR_EXIT(cudaMalloc(&word.block, 8)); // expect: leak
        printf("%lu", word.bits);
      }`,
    "by the member that is given its address": `
      struct Watcher { Watcher(void** block); };
      struct Buffer {
        Buffer() : watcher(&block) {
          OR_THROW(cudaMalloc(&block, 8)); // expect: constructor-leak
          OR_THROW(cudaMemset(block, 0, 8));
        }
        ~Buffer() { cudaFree(block); }
        void* block;
        Watcher watcher;
      };`,
  });
});

describe("a wrapper is not found", () => {
  testExpectedFailures(PATH_RULES, {
    "among more than 12 of its name": {
      ...Object.fromEntries(Array.from({ length: 13 }, (_, at) => [`tool${at}/take.cu`, WRAPPER])),
      "main.cu": TAKER,
    },
    "in a file with no CUDA call, if its name is defined elsewhere": {
      "pool.cu": WRAPPER.replace("take", "fromPool"),
      "take.cpp": "void* take() { return fromPool(); }",
      "queue.cpp": "int take(int count) { return count; }",
      "main.cu": TAKER,
    },
  });
});

describe("unresolved code is taken", () => {
  testExpectedFailures([...PATH_RULES, "unknown-check"], {
    ...casesFor(
      ["APP_ASSERT(count > 0);", 'if (count < 0) LOG(FATAL) << "count";'],
      "not to throw in %s",
      (statement) => losing(`${statement} cudaFree(block);`, { rule: "leak-on-error" }),
    ),
    "not to fill a global that it is given": losing("rows = 0; readInto(rows); if (rows) return; cudaFree(block);", {
      before: "int rows;",
    }),
    "not to come back if it is named so": losing("if (isDone) { note_fatal(); return; } cudaFree(block);"),
    "to release in an #include": losing('\n#include "timing.inc"\n'),
    "to release in a macro that is named so": losing("CLEANUP();"),
    "to keep a check from leaving": losing("TIMED(OR_THROW(cudaMemset(block, 0, 8))); cudaFree(block);", {
      rule: "leak-on-error",
    }),
    "to restore a setting if it is named like a guard": `
      void run(int device) {
        int before;
        cudaGetDevice(&before);
        DeviceGuard guard(NO_RESTORE);
        cudaSetDevice(device); // expect: state-not-restored
        OR_THROW(cudaDeviceSynchronize());
        cudaSetDevice(before);
      }`,
  });
});

describe("a path is not followed", () => {
  testExpectedFailures(PATH_RULES, {
    "on which a loop releases too few elements": `
      void run(int count) {
        void* blocks[8];
        for (int at = 0; at < count; at++) OR_EXIT(cudaMalloc(&blocks[at], 8)); // expect: leak
        for (int at = 1; at < count; at++) cudaFree(blocks[at]);
      }`,
    "on which a loop runs no round": losing("for (int at = 0; at < count; at++) { cudaFree(block); break; }"),
    "for one combination of many conditional acquisitions": `
      void run(${repeated(12, (at) => `bool wants${at},`)} int count) {
        ${repeated(12, (at) => `void* part${at} = nullptr; if (wants${at}) OR_EXIT(cudaMalloc(&part${at}, 8));`)}
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); // expect: leak
        ${repeated(12, (at) => `cudaFree(part${at});`)}
        if (!(${repeated(12, (at) => `${at % 2 ? "!" : ""}wants${at} &&`)} true)) cudaFree(block);
      }`,
    "past a condition that merging forgot": `
      void run(${repeated(12, (at) => `bool wants${at},`)} int count) {
        void* block;
        OR_EXIT(cudaMalloc(&block, 8)); // expect: leak
        ${repeated(12, (at) => `int flag${at} = 0; if (wants${at}) flag${at} = 1;`)}
        if (${repeated(12, (at) => `${at % 2 ? "!" : ""}flag${at} &&`)} true) return;
        cudaFree(block);
      }`,
    "past a bound that takes arithmetic": `
      void run(int count) {
        void* block = nullptr;
        if (count > 2) OR_EXIT(cudaMalloc(&block, 8)); // expect: leak
        if (count * 2 > 8) cudaFree(block);
      }`,
    ...casesFor(["longjmp(start, 1)", 'mexErrMsgTxt("no")', 'luaL_error(state, "no")'], "past %s", (call) =>
      losing(`if (count < 0) ${call}; cudaFree(block);`, { rule: "leak-on-error" }),
    ),
  });
});

describe("an owner is not judged", () => {
  testExpectedFailures(PATH_RULES, {
    "whose caller forgets to close it": `
      struct Buffer {
        void open() { OR_EXIT(cudaMalloc(&block, 8)); }
        void close() { cudaFree(block); }
        void* block;
      };
      void run() {
        Buffer buffer;
        buffer.open(); // expect: leak
      }`,
    "for memory that it registers through a member's method": `
      struct Batch {
        Batch() { OR_EXIT(cudaHostRegister(matrix.Data(), 8, 0)); } // expect: member-leak
        ~Batch() {}
        Matrix matrix;
      };`,
    "for host memory in a method that calls no CUDA": `
      struct Batch {
        void wait() { OR_EXIT(cudaDeviceSynchronize()); }
        void stage() { float* rows = new float[8]; rows[0] = 1; } // expect: leak
      };`,
  });
});

describe("a function is not checked", () => {
  const BODY = "{ void* block; cudaMalloc(&block, 8); }";
  testExpectedFailures(PATH_RULES, {
    "that a macro defines": `
      #define DEFINE_RUN(name) void name() ${BODY}
      void wait() { cudaDeviceSynchronize(); }
      DEFINE_RUN(run) // expect: leak`,
    "in the old style": { "main.c": `int run(count) int count; ${BODY} // expect: leak` },
    "whose name stands in parentheses": `void (*handler(int signal))(int) ${BODY} // expect: leak`,
    "of a class with fields inside a function": `
      void run() {
        struct Local { int count; void fill() ${BODY} }; // expect: leak
      }`,
  });
});
