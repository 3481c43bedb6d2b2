import { describe, expect, it } from "vitest";
import { PATH_RULES, pathMessages, testFindings } from "../../../../test/support/rule-cases";

const CHECKED = `#define CHECKED(call) [&] { auto status = (call); if (status != cudaSuccess) throw Failure(status); return status; }()`;

describe("a lambda that is called where it stands", () => {
  testFindings(PATH_RULES, {
    "is no scope guard of the object that it initializes": `
      void stage() {
        void* block = nullptr;
        Report report = [&] { OR_EXIT(cudaMalloc(&block, 8)); return Report(); }();
        cudaFree(block);
      }`,
  });

  it("leaves the calls in a macro's arguments to the function", async () => {
    const messages = await pathMessages(`${CHECKED}
      void stage() {
        void* block;
        CHECKED(cudaMalloc(&block, 8));
        CHECKED(cudaMemset(block, 0, 8));
        CHECKED(cudaFree(block));
      }`);
    expect(messages).toEqual(["Device memory `block` leaks if the cudaMemset on line 6 throws"]);
  });

  testFindings(PATH_RULES, {
    "returns from itself, and not from the function": `
      #define WORKED(call) [&] { if ((call) != cudaSuccess) return false; return true; }()
      void stage() {
        void* block;
        if (!WORKED(cudaMalloc(&block, 8))) return;
        WORKED(cudaMemset(block, 0, 8));
        cudaFree(block);
      }`,
  });
});

describe("a lambda that an object is given", () => {
  testFindings(PATH_RULES, {
    "does not run when the object ends, if it acquires": `
      void stage() {
        void* block = nullptr;
        Pool pool([&] { OR_EXIT(cudaMalloc(&block, 8)); });
        pool.run();
      }`,
  });
});
