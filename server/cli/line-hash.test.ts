import { expect, it } from "vitest";
import { lineHashes } from "./line-hash";

// The expected values are those that github/codeql-action's tests give for the same texts.
it.each([
  ["", 1, "c129715d7a2bc9a3:1"],
  [" a\nb\n  \t\tc\n d", 2, "54703d4cd895b18:1"],
  ["a\r\nb\rc\r\nd", 1, "271789c17abda88f:1"],
  ["Lorem ipsum dolor sit amet.\n".repeat(10), 6, "a7f2ff13bc495cf2:6"],
  ["Lorem ipsum dolor sit amet.\n".repeat(10), 7, "a7f2ff1481e87703:1"],
])("agrees with GitHub's upload action (%#)", (text, line, expected) => {
  expect(lineHashes(text)(line)).toBe(expected);
});
