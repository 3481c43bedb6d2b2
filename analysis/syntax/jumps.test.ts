import { expect, it } from "vitest";
import { holdsOwnJump } from "./jumps";
import { lex } from "./lexer";

it.each([
  ["ON_ERROR(status, return -1) @;", true],
  ["if (sizes[at] @) { return; }", true],
  ["use(({ @ goto done; }));", true],
  ["bind([&](int n) -> int { return n; }, @) ? 0 : throw 1;", true],
  ["bind([&](int n) -> int { return n; }, @);", false],
  ["auto next = [] { @ return 1; };", false],
  ["class Local : public Base<int> { int size() { @ return 1; } };", false],
])("tells whether the broken statement %s jumps by itself", (statement, jumps) =>
  expect(holdsOwnJump(lex(statement))).toBe(jumps),
);
