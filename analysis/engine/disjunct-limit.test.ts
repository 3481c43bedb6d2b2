import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

const PARTS = [0, 1, 2, 3, 4, 5, 6];

describe("a callee with more ways through it than are followed", () => {
  const filler = `
    struct Set { ${PARTS.map((at) => `void* part${at};`).join(" ")} };
    void fill(Set* set, ${PARTS.map((at) => `bool wants${at}`).join(", ")}) {
      ${PARTS.map((at) => `if (wants${at}) cudaMalloc(&set->part${at}, 8);`).join("\n")}
    }`;

  testFindings(
    PATH_RULES,
    casesFor(
      [0b0000000, 0b0001001, 0b0101101, 0b1101100, 0b1111111],
      "comes back for the choices %i",
      (choices) => `${filler}
      void run(Set* set) {
        fill(set, ${PARTS.map((at) => String(((choices >> at) & 1) === 1)).join(", ")});
        void* block;
        cudaMalloc(&block, 8); // expect: leak
      }`,
    ),
  );
});

describe("a generated table", () => {
  testFindings(PATH_RULES, {
    "does not make its function too long to check": `
      struct Row { int key; float weight; };
      void run() {
        Row rows[] = {${Array.from({ length: 25_000 }, (_, at) => `{${at}, 0.5f}`).join(",\n")}};
        void* block;
        cudaMalloc(&block, 8); // expect: leak
        upload(rows);
      }`,

    "still holds the handles that a row names": `
      void run() {
        void* block;
        cudaMalloc(&block, 8);
        Row rows[] = {${"{1, 0}, ".repeat(10)} {2, block}};
        adopt(rows);
      }`,
  });
});
