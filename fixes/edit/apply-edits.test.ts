import { expect, it } from "vitest";
import { withoutTouching } from "./apply-edits";

it("joins the edits of a file that touch, in the order in which they apply", () => {
  expect(
    withoutTouching([
      { path: "a.cu", start: 4, end: 6, text: "third" },
      { path: "a.cu", start: 4, end: 4, text: "first " },
      { path: "a.h", start: 6, end: 6, text: "elsewhere" },
      { path: "a.cu", start: 4, end: 4, text: "second " },
      { path: "a.cu", start: 7, end: 7, text: "apart" },
    ]),
  ).toEqual([
    { path: "a.cu", start: 4, end: 6, text: "first second third" },
    { path: "a.cu", start: 7, end: 7, text: "apart" },
    { path: "a.h", start: 6, end: 6, text: "elsewhere" },
  ]);
});
