import { expect, it } from "vitest";
import { Random } from "../../test/proof/generate/random";
import { lex, Scanner, type Token } from "./lexer";

const PIECES = [
  ...["{", "}", "(", "]", "#", "#if A", "\n", "\r\n", "\\\n", " ", " ", "/*", "*/", "//", "/", "é"],
  ...['"', "'", 'R"x(', ')x"', "u8", "name", "1'000", "0x1'f", "1.5'0", ";"],
];

it("skipping to brackets and directives finds those that reading every token does", () => {
  const random = new Random(1);
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: 16 }, () => random.pick(PIECES)).join("");
    const scanner = new Scanner(text);
    const marks: Token[] = [];
    while (scanner.skipToMark(true)) marks.push(scanner.token());
    const expected = lex(text).filter(({ kind, text }) => kind === "directive" || "([{)]}".includes(text));
    expect(marks, text).toEqual(expected);
  }
});
