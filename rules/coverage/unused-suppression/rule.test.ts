import { expect, test } from "vitest";
import { CPP } from "../../../analysis/frontends/cpp/language";
import { checkSources } from "../../../test/support/in-memory";
import { testFixes } from "../../../test/support/rule-cases";
import { applySuppressions } from "./rule";

const leaking = (comment: string): string => `void f() {\n  void* p;\n  (void)cudaMalloc(&p, 4); ${comment}\n}\n`;

test.each([
  ["// cuda-hygiene-ignore leak", []],
  ["// cuda-hygiene-ignore-file", []],
  ["// NOLINT(leak, bugprone-branch-clone)", []],
  ["// cuda-hygiene-ignore leak, double-release, unused-suppression", []],
  ["// cuda-hygiene-ignore leak, double-release", ["There is no `double-release` finding to silence here"]],
  ["// NOLINT(leak, double-release)", ["There is no `double-release` finding to silence here"]],
  ["// cuda-hygiene-ignore leak, leek", ["There is no rule `leek`"]],
  ["/* NOLINT(leak) */ // cuda-hygiene-ignore", ["This comment names no rule, so it silences nothing"]],
])("beside a leak, %s gives %j", async (comment, messages) => {
  expect((await checkSources({ "a.cu": leaking(comment) })).map(({ message }) => message)).toEqual(messages);
});

test("a comment for a whole file with no finding is unused", async () => {
  expect(await checkSources({ "a.cu": "// cuda-hygiene-ignore-file\n" })).toMatchObject([
    { rule: "unused-suppression", severity: "hint" },
  ]);
});

test("quiet where the rule may have missed its finding", () => {
  const file = { path: "a.cu", text: "// cuda-hygiene-ignore leak\n", language: CPP };
  const counts = [true, false].map((ran) => applySuppressions({ ...file, ran: new Map([["leak", ran]]) }, []).length);
  expect(counts).toEqual([1, 0]);
});

testFixes({
  "removes a comment with its line": ["int a;\n  // cuda-hygiene-ignore leak: why\nint b;\n", "int a;\nint b;\n"],
  "removes a trailing comment": ["int a;  // NOLINT(leak)\r\n", "int a;\r\n"],
  "removes one name of a list": ["int a;  // NOLINT(cert-x, leak)\n", "int a;  // NOLINT(cert-x)\n"],
  "removes every name, and then the comment": ["int a;  // cuda-hygiene-ignore leak, member-leak\n", "int a;\n"],
  "keeps the last line of a macro": [
    "#define M a \\\n/* cuda-hygiene-ignore leak */\nint b;\n",
    "#define M a \\\n\nint b;\n",
  ],
  "declines where the comment says more": ["int a;  // counts rows; NOLINT(leak)\n"],
});
