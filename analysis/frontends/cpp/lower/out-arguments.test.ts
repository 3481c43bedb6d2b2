import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

/** The leak at the end is found only if the executor gets past the statements. */
function reaching(statements: string, mark = "// expect: leak"): string {
  return `
    struct Gate { volatile int isOpen; };
    void work(std::istream& input, Gate* gate, float share) {
      ${statements} {
        float* cells;
        cudaMalloc(&cells, 8); ${mark}
      }
    }`;
}

describe("a local that code out of sight fills", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "int rows = 0; readHeader(rows); if (rows > 0)",
        "int64_t rows{}; reader.header(rows); if (rows > 0)",
        "uint64_t rows = 0; readHeader(rows); if (rows != 0)",
        "Mesh* mesh = nullptr; loadMesh(mesh); if (mesh)",
        "const Mesh* mesh = nullptr; loadMesh(mesh); if (mesh)",
        "std::string line; if (!line.empty()) return; std::getline(input, line); if (!line.empty())",
        "int rows = 0; input >> rows; if (rows > 0)",
        "int rows = 0, columns = 0; if (!(input >> rows >> columns)) return; if (columns > 0)",
        "int rows = 0; if (std::cin >> rows && rows > 0)",
      ],
      "has a new value after %s",
      (statements) => reaching(statements),
    ),

    ...casesFor(
      [
        "constexpr int rows = 0; readHeader(rows); if (rows > 0)",
        "Mesh* const mesh = nullptr; loadMesh(mesh); if (mesh)",
        "const int rows = 0; readHeader(rows); if (rows > 0)",
        'int rows = 0; printf("%d", rows); if (rows > 0)',
        "int rows = 0; int half = 8 >> rows; if (rows > 0)",
        "int rows = 0; if (share > 2) rows = 0; report(rows); if (rows > 0)",
      ],
      "keeps its value after %s",
      (statements) => reaching(statements, ""),
    ),

    "is the same in two tests that follow": `
      void work() {
        int rank = 0;
        findRank(rank);
        float* cells;
        if (rank == 0) cudaMalloc(&cells, 8);
        broadcast(rank);
        if (rank == 0) cudaFree(cells);
      }`,
  });
});

describe("a callee in sight that is not followed", () => {
  testFindings(
    PATH_RULES,
    casesFor(
      [
        ["int& rows", "// expect: leak"],
        ["const int& rows", ""],
        ["int rows", ""],
      ],
      "can fill `%s` only if that is a plain reference",
      (parameter, mark) => `
      void readHeader(${parameter}) { open(); for (int at = 0; at < 4; at++) parse(at, rows); close(); }
      void work() {
        int rows = 3;
        readHeader(rows);
        if (rows == 3) return;
        float* cells;
        cudaMalloc(&cells, 8); ${mark}
      }`,
    ),
  );
});

describe("a loop that waits for a flag", () => {
  testFindings(PATH_RULES, {
    "ends when another thread can set it": reaching("gate->isOpen = 0; while (!gate->isOpen) {}"),
    "does not end when it is a local": reaching("int isOpen = 0; while (!isOpen) {}", ""),
  });
});

describe("a real number", () => {
  testFindings(PATH_RULES, {
    ...casesFor(
      [
        "if (share > 0.f && share < 1.f)",
        "if (share <= 0 || share >= 1) return;",
        "if (share == 0) return; if (1.0 > share && 0.0 < share)",
      ],
      "can lie between zero and one in %s",
      (statements) => reaching(statements),
    ),

    "is on the same side of one in two tests": `
      void work(float share) {
        float* cells;
        if (share < 1.f) cudaMalloc(&cells, 8);
        if (share >= 1.f) return;
        cudaFree(cells);
      }`,
  });
});
