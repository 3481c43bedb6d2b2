import { expect, it } from "vitest";
import { CPP } from "../../analysis/frontends/cpp/language";
import { PYTHON } from "../../analysis/frontends/python/language";
import { withoutSuppressed } from "./suppressions";

function isSilenced(text: string, path: string): boolean {
  const start = text.indexOf("get()");
  return (
    withoutSuppressed(path.endsWith(".py") ? PYTHON : CPP, text, [
      { rule: "leak", span: { path, start, end: start + 5 } },
    ]).length === 0
  );
}

it.each([
  ["get(); // cuda-hygiene-ignore other, leak: why", true],
  ["// cuda-hygiene-ignore leak\r\nget();", true],
  ["// cuda-hygiene-ignore leak\nCHECK(\n  get());", true],
  ["a(); // cuda-hygiene-ignore leak\nget();", false],
  ["// cuda-hygiene-ignore leak\n\nget();", false],
  ["get(); // cuda-hygiene-ignore leak-on-error", false],
  ["get(); // cuda-hygiene-ignore", false],
  ['get(); puts("// cuda-hygiene-ignore leak");', false],
  ["get();\n\n// cuda-hygiene-ignore-file leak: why", true],
  ["// cuda-hygiene-ignore-file\n\nget();", true],
  ["// cuda-hygiene-ignore-file: generated\n\nget();", true],
  ["// cuda-hygiene-ignore-file other\nget();", false],
  ["get(); // NOLINT(bugprone-x, leak)", true],
  ["get(); // NOLINT(cuda-hygiene-leak)", true],
  ["get(); // NOLINT", false],
  ["get(); // NOLINT(*)", false],
  ["// NOLINT(leak)\nget();", false],
  ["// NOLINTNEXTLINE(leak)\nget();", true],
  ["// NOLINTBEGIN(leak)\n\nget();\n// NOLINTEND(leak)", true],
  ["// NOLINTBEGIN(leak)\n// NOLINTEND(leak)\nget();", false],
])("in C++, %j silences a leak: %s", (text, expected) => {
  expect(isSilenced(text, "a.cu")).toBe(expected);
});

it.each([
  ["get()  # noqa: E501, leak", true],
  ["get()  # noqa", false],
  ["# cuda-hygiene-ignore leak\nget()", true],
  ["# cuda-hygiene-ignore leak\nself.check(\n  get())", true],
  ['get(); s = "# noqa: leak"', false],
  ['"""\n# cuda-hygiene-ignore-file\n"""\nget()', false],
])("in Python, %j silences a leak: %s", (text, expected) => {
  expect(isSilenced(text, "a.py")).toBe(expected);
});
