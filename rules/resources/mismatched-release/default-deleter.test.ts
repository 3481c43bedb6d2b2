import { describe, expect, it } from "vitest";
import { checkSources } from "../../../test/support/in-memory";
import { casesFor, testFindings } from "../../../test/support/rule-cases";

function holding(statements: string, mark = ""): string {
  return `struct Free { void operator()(void* block) { cudaFree(block); } };
    struct Cell { void operator delete(void* block) { cudaFree(block); } };
    template <class T> using Owner = std::unique_ptr<T, Free>;
    void replace(float*& cells) { cudaFree(cells); cells = new float; }
    template <class T> struct Holder {
      void hold(bool isHost) {
        float* cells;
        OR_EXIT(cudaMalloc(&cells, 8));
        ${statements} ${mark}
      }
      std::shared_ptr<float> shared;
      Owner<float> owned;
    };`;
}

describe("a smart pointer", () => {
  testFindings(["mismatched-release"], {
    ...casesFor(
      [
        "std::unique_ptr<float> held(cells);",
        "std::unique_ptr<float[]> held{cells};",
        "std::shared_ptr<const float> held(cells);",
        "std::unique_ptr<T> held((T*)cells);",
        "std::unique_ptr<float> held; held.reset(cells);",
        "auto held = std::shared_ptr<float>(cells);",
        "keep(std::unique_ptr<float>{cells});",
        "shared.reset(cells);",
        "shared = std::shared_ptr<float>(cells);",
        "std::unique_ptr<int> held((int*)malloc(4));",
      ],
      "would delete what it must not in %s",
      (statements) => holding(statements, "// expect: mismatched-release"),
    ),

    ...casesFor(
      [
        "std::unique_ptr<float, Free> held(cells);",
        "std::shared_ptr<float> held(cells, cudaFree);",
        "std::shared_ptr<float> held{cells, Free()};",
        "auto held = std::shared_ptr<float>(cells, Free());",
        "shared.reset(cells, Free());",
        "Owner<float> held(cells);",
        "owned.reset(cells);",
        "lib::unique_ptr<float> held(cells);",
        "std::unique_ptr<Cell> held((Cell*)cells);",
        "std::unique_ptr<float> held(cells); cudaFree(held.release());",
        "if (isHost) { cudaFree(cells); cells = new float; std::unique_ptr<float> held(cells); }",
        "replace(cells); std::unique_ptr<float> held(cells);",
        "unseen(cells); std::unique_ptr<float> held(cells);",
        "float** place = &cells; *place = other(); std::unique_ptr<float> held(cells);",
        "std::unique_ptr<float[]> held(new float[2]);",
      ],
      "is left alone in %s",
      (statements) => holding(statements),
    ),
  });

  it("is named in the message", async () => {
    const source = "void f() { int* cells; cudaMallocHost(&cells, 8); std::shared_ptr<int> held(cells); }";
    const [finding] = (await checkSources({ "main.cu": source })).filter(({ rule }) => rule === "mismatched-release");
    expect(finding?.message).toMatch(
      /`cells` comes from cudaMallocHost, so it needs cudaFreeHost, not .* std::shared_ptr/,
    );
  });
});
