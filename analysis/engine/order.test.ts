import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

function source(acquired: string, released: string, mark = ""): string {
  return `
    void stage(int rows, int columns) {
      void* block = nullptr;
      if (${acquired}) OR_EXIT(cudaMalloc(&block, 8)); ${mark}
      if (${released}) cudaFree(block);
    }`;
}

describe("an acquisition and a release under two comparisons", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        ["rows > 4", "rows >= 5"],
        ["rows <= 4", "rows < 5"],
        ["rows > 8", "rows > 2"],
        ["rows == 2", "rows > 1"],
        ["rows > 1", "rows != 1"],
        ["rows >= 1", "rows"],
        ["rows > columns", "rows != columns"],
        ["rows < columns", "rows <= columns"],
      ],
      "go together for %s and %s",
      (acquired, released) => source(acquired, released),
    ),

    ...casesFor(
      [
        ["rows > 4", "rows > 5"],
        ["rows >= 4", "rows > 4"],
        ["rows > 1", "rows == 2"],
        ["rows > 4", "columns > 4"],
        ["rows >= columns", "rows != columns"],
      ],
      "leave a gap for %s and %s",
      (acquired, released) => source(acquired, released, "// expect: leak"),
    ),
  });
});
