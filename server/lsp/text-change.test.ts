import { expect, it } from "vitest";
import { changeBetween, isTyped, moved } from "./text-change";

it.each([0, 1023, 1024, 5000])("finds a change between %i equal characters on either side", (length) => {
  const side = "x".repeat(length);
  expect(changeBetween(`${side}old${side}`, `${side}newer${side}`)).toEqual({
    start: length,
    end: length + 3,
    removed: "old",
    inserted: "newer",
  });
});

it("counts a repeated character once", () => {
  expect(changeBetween("f())", "f()))")).toEqual({ start: 4, end: 4, removed: "", inserted: ")" });
});

it.each([
  ["{}", "{\n  \n}", true],
  ["cudaFr", "cudaFree(ptr)", true],
  ["", "a();\nb();", false],
  ["a();\nb();\n", "", false],
])("tells whether %j to %j is typing", (before, after, expected) => {
  expect(isTyped(changeBetween(before, after))).toBe(expected);
});

it.each([
  ["a _call() b", "call()"],
  ["a call()_ b", "call()"],
  ["a call(_) b", "call(_)"],
  ["call() b", "call()"],
  ["a ll() b", "ll()"],
  ["a cal", "cal"],
])("follows a call into %j", (after, marked) => {
  const { start, end } = moved({ start: 2, end: 8 }, changeBetween("a call() b", after));
  expect(after.slice(start, end)).toBe(marked);
});
