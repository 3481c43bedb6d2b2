import { expect, it } from "vitest";
import { CPP } from "../../analysis/frontends/cpp/language";
import { PYTHON } from "../../analysis/frontends/python/language";
import { applyEdits } from "../../fixes/edit/apply-edits";
import { suppressionEdit, type Reach } from "./suppress";

/** The text with a `leak` on `get()` silenced. */
function silenced(text: string, reach: Reach = "line", language = CPP): string | undefined {
  const start = text.indexOf("get()");
  const edit = suppressionEdit(text, { rule: "leak", span: { path: "a", start, end: start + 5 } }, reach, language);
  return edit && applyEdits(text, [edit]);
}

it.each([
  ["above the line, with its indent and line end", "a;\r\n\tget();", "a;\r\n\t// cuda-hygiene-ignore leak\r\n\tget();"],
  [
    "in a comment that is there",
    "// cuda-hygiene-ignore x: why\nget();",
    "// cuda-hygiene-ignore x, leak: why\nget();",
  ],
  ["inside a macro", "#define M \\\n  get();", "#define M \\\n  /* cuda-hygiene-ignore leak */ get();"],
  [
    "not below NOLINTNEXTLINE",
    "// NOLINTNEXTLINE(x)\nget();",
    "// NOLINTNEXTLINE(x)\n/* cuda-hygiene-ignore leak */ get();",
  ],
  ["not in a raw string", 'f(R"(\n)", get());', 'f(R"(\n)", /* cuda-hygiene-ignore leak */ get());'],
])("writes the comment %s", (_name, before, after) => {
  expect(silenced(before)).toBe(after);
});

it("writes Python's comments, and none between continued lines", () => {
  expect(silenced("  get()\n", "line", PYTHON)).toBe("  # cuda-hygiene-ignore leak\n  get()\n");
  expect(silenced("a = \\\n  get()\n", "line", PYTHON)).toBe("a = \\\n  get()  # cuda-hygiene-ignore leak\n");
  expect(silenced("a = \\\n  get() \\\n  + 1\n", "line", PYTHON)).toBeUndefined();
});

it("silences a file at its top, below a shebang", () => {
  expect(silenced("a;\nget();", "file")).toBe("// cuda-hygiene-ignore-file leak\na;\nget();");
  expect(silenced("#!/bin/python\nget()\n", "file", PYTHON)).toBe(
    "#!/bin/python\n# cuda-hygiene-ignore-file leak\nget()\n",
  );
});
