import { expect, it } from "vitest";
import type { Span } from "../../analysis/base/source";
import type { TraceStep } from "../../rules/finding";
import { toSourcePath } from "../files/paths";
import { Positions } from "../positions";
import { formatCodeFrame } from "./code-frame";

/** The frame of a finding on `get()`. Each step is a file, the text that it marks there, and a message. */
function frame(files: Record<string, string>, ...steps: [string, string, string][]): string[] {
  const spanOf = (name: string, marked: string): Span => {
    const start = files[name]?.indexOf(marked) ?? 0;
    return { path: toSourcePath(name), start, end: start + marked.length };
  };
  const trace = steps.map(([name, marked, message]): TraceStep => ({ span: spanOf(name, marked), message }));
  const positions = new Positions({ read: (path) => files[path.slice(path.lastIndexOf("/") + 1)] });
  return formatCodeFrame([spanOf("a.cu", "get()")], trace, positions, { anchor: String, step: String, margin: String });
}

it("marks the path in the order in which it runs, across files", () => {
  const files = { "a.cu": "p = get();\r\n\r\nuse(p,\r\n  1);", "b.h": "throw e;" };
  const rows = frame(
    files,
    ["a.cu", "get()", "acquired"],
    ["a.cu", "use(p,\r\n  1)", "fails"],
    ["b.h", "throw", "lost"],
  );
  expect(rows).toEqual([
    "  1 | p = get();",
    "    |     ^^^^^ acquired",
    "    :",
    "  3 | use(p,",
    "    | ------ fails",
    "  --> b.h:1:1",
    "  1 | throw e;",
    "    | ----- lost",
  ]);
});

it("lines the mark up after tabs and wide characters, and prints no control character", () => {
  expect(frame({ "a.cu": "\t/*漢\x1b*/get()" })).toEqual(["  1 |     /*漢\ufffd*/get()", "    |            ^^^^^"]);
});

it("shows only the marked part of a very long line", () => {
  const [source = "", mark = ""] = frame({ "a.cu": `${"a".repeat(5000)}get()${"b".repeat(5000)}` });
  expect(source.length).toBeLessThan(220);
  expect(mark.indexOf("^")).toBe(source.indexOf("get()"));
});
