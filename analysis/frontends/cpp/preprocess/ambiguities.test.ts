import { describe, expect, it } from "vitest";
import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";
import { lex } from "../../../syntax/lexer";
import { opensDirectInitializer } from "./ambiguities";

/** The names whose parenthesis is taken to hold their value. */
function initializedIn(statement: string): string {
  const tokens = lex(`{ ${statement} }`);
  return tokens
    .flatMap(({ text }, at) => (text === "(" && opensDirectInitializer(tokens, at) ? tokens[at - 1]?.text : []))
    .join();
}

describe("a pointer or reference with its value in parentheses", () => {
  it.each([
    ["float* a(0);", "a"],
    ["float *a(nullptr), *b = 0, *c(rows[1]);", "a,c"],
    ["const Pair<int, Row*>& a(table.first());", "a"],
    ["auto&& a(*rows);", "a"],
    ["Row* const a(new Row);", "a"],
  ])("is found in %s", (statement, names) => expect(initializedIn(statement)).toBe(names));

  it.each([
    "char* find(const char* name);",
    "Row* make(Size size);",
    "void* make(int (*how)(int));",
    "archive & field(row.size);",
    "n = scale * size(rows[0]);",
    "return scale * size(rows[0]);",
    "use(scale * size(rows[0]), 1);",
    "use(first, *next(rows[0]), 1);",
    "out << scale * size(rows[0]);",
    "total += scale * size(rows[0]);",
  ])("is not what %s declares", (statement) => expect(initializedIn(statement)).toBe(""));

  testFindings(PATH_RULES, {
    "is followed like any other": `
      struct Slot { char* block; };
      void lost() {
        char *first(0), *second(0);
        cudaMalloc(&first, 1); // expect: leak
        cudaMalloc(&second, 1);
        cudaFree(second);
      }
      void released() { Slot slot; cudaMalloc(&slot.block, 1); char* alias(slot.block); cudaFree(alias); }
      void stored(Slot* slot) { auto& place(slot->block); cudaMalloc(&place, 1); }`,
  });
});

testFindings(PATH_RULES, {
  "a pointer to an array is a variable, and a call after && is a call": `
    void lost(int n) {
      float (*rows)[4];
      uint8_t (*cube)[2][2] = nullptr;
      Row (*table)[4];
      cudaMalloc(&rows, 1); // expect: leak
      cudaMalloc(&cube, 1); // expect: leak
      cudaMalloc(&table, 1); // expect: leak
    }
    void stored(Grid* grid) { void* block; cudaMalloc(&block, 1); row_of(*grid)[1] = block; }
    void released() { void* block; cudaMalloc(&block, 1); block && cudaFree(block); }`,

  "a name in parentheses before a pointer is a cast": `
    void lost() { float* block; cudaMalloc((Address)&block, 1); } // expect: leak
    void released() { float *block, **place = &block; cudaMalloc(place, 1); cudaFree((Memory)*place); }`,
});
