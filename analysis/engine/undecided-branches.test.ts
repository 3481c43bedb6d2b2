import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

describe("a release under a test that takes arithmetic to follow", () => {
  testFindings(PATH_RULES, {
    "is trusted where the acquisition has a condition too": `
      void sort(int count) {
        void* spill;
        if (count > 4) cudaMalloc(&spill, 8);
        if (count * 2 > 8) cudaFree(spill);
      }`,

    "is not trusted where the acquisition has none": `
      void sort(int count) {
        void* spill;
        cudaMalloc(&spill, 8); // expect: leak
        if (count * 2 > 8) cudaFree(spill);
      }`,

    "is not trusted where it hangs on another parameter": `
      void sort(bool isLarge, bool isLast) {
        void* spill;
        if (isLarge) cudaMalloc(&spill, 8); // expect: leak
        if (isLast) cudaFree(spill);
      }`,

    "is trusted where the function counts how far it has come": `
      void run() {
        void *input, *output;
        int stage = 0;
        if (cudaMalloc(&input, 8)) goto done;
        stage += 1;
        if (cudaMalloc(&output, 8)) goto done;
        stage += 1;
      done:
        if (stage > 1) cudaFree(output);
        if (stage > 0) cudaFree(input);
      }`,
  });
});

describe("a loop that tries again", () => {
  const tries = (test: string, mark: string): string => `
    void* insist(bool isLate) {
      void* block;
      int attempt = 0;
      for (; attempt < 5; attempt++)
        if (cudaMalloc(&block, 8) == cudaSuccess) break; ${mark}
      if (${test}) return nullptr;
      return block;
    }`;

  testFindings(PATH_RULES, {
    "has nothing when its tries have run out": tries("attempt == 5", ""),

    "loses what it got at a return for another reason": tries("isLate", "// expect: leak-on-error"),
  });
});

describe("memory that the host has set", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      ["count<<<1, 1>>>(total)", "cudaMemcpy(total, source, 4, cudaMemcpyDefault)"],
      "may hold anything after %s",
      (statement) => `
        void tally(int* source) {
          int* total;
          cudaMallocManaged(&total, 4); // expect: leak
          *total = 0;
          ${statement};
          if (*total != 0) return;
          cudaFree(total);
        }`,
    ),
  );
});

describe("tests of one element after another", () => {
  testFindings(PATH_RULES, {
    "do not contradict each other": `
      void compare(const int* values, int left, int right) {
        void* block;
        cudaMalloc(&block, 8); // expect: leak
        if (values[left] == 0 && values[right] == 2) return;
        cudaFree(block);
      }`,
  });
});

describe("a character after `case`", () => {
  testFindings(PATH_RULES, {
    "agrees with the same one in an `if`": `
      void copy(char side) {
        void* block;
        switch (side) {
          case 'd': cudaMalloc(&block, 8); break;
          case 'm': cudaMallocManaged(&block, 8); break; // expect: leak
        }
        if (side == 'd') cudaFree(block);
      }`,
  });
});

describe("a release that asks what kind of memory it has", () => {
  const releasing = (ending: string, mark = ""): string =>
    `
      void run(bool isDone) {
        void* block;
        cudaMalloc(&block, 8); ${mark}
        cudaPointerAttributes found = {};
        cudaPointerGetAttributes(&found, block);
        ${ending}
      }`;

  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "if (found.type == cudaMemoryTypeDevice) cudaFree(block);",
        "switch (found.type) { case cudaMemoryTypeDevice: cudaFree(block); break; default: break; }",
        "if (found.type != cudaMemoryTypeDevice) warn(); if (found.type == cudaMemoryTypeDevice) cudaFree(block);",
        "bool isOnDevice = found.type == cudaMemoryTypeDevice; if (isOnDevice) cudaFree(block);",
        "unsigned kind; cuPointerGetAttribute(&kind, MEMORY_TYPE, block); if (kind == 2) cudaFree(block);",
      ],
      "is trusted in %s",
      (ending) => releasing(ending),
    ),

    "does not excuse another condition": releasing("if (isDone) cudaFree(block);", "// expect: leak"),
  });
});
