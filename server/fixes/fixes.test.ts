import { describe, expect, it } from "vitest";
import { applyEdits } from "../../fixes/edit/apply-edits";
import type { Edit, Fix } from "../../fixes/fix";
import type { Finding } from "../../rules/finding";
import { editsOf, mergeFixes } from "./merge";
import { planFixes, type FixableProject } from "./plan";

const edit = (start: number, end: number, text: string, path = "/p/a.cu"): Edit => ({ path, start, end, text });
const safe = (...edits: Edit[]): Fix => ({ title: "", safety: "safe", edits });
const unsafe = (...edits: Edit[]): Fix => ({ title: "", safety: "unsafe", edits });

function finding(...fixes: Fix[]): Finding {
  return {
    rule: "leak",
    severity: "warning",
    impact: "high",
    span: edit(0, 0, ""),
    symbol: "",
    message: "",
    trace: [],
    fixes,
  };
}

describe("merging", () => {
  function merged(...findings: Finding[]): string {
    const edits = editsOf(mergeFixes(findings, ({ fixes }) => fixes.find(({ safety }) => safety === "safe")));
    return applyEdits("abcdef", edits.get("/p/a.cu") ?? []);
  }

  it("takes the first allowed fix of a finding", () => {
    expect(merged(finding(unsafe(edit(0, 1, "1")), safe(edit(0, 1, "2")), safe(edit(1, 2, "3"))))).toBe("2bcdef");
  });

  it("makes an identical edit once", () => {
    const include = edit(0, 0, "#");
    expect(merged(finding(safe(include, edit(1, 2, "B"))), finding(safe(include, edit(3, 4, "D"))))).toBe("#aBcDef");
  });

  it("keeps insertions at one offset in finding order, before a replacement there", () => {
    const fixes = [safe(edit(2, 3, "C")), safe(edit(2, 2, "z")), safe(edit(2, 2, "y")), safe(edit(3, 3, "x"))];
    expect(merged(...fixes.map((fix) => finding(fix)))).toBe("abzyCxdef");
  });

  it("leaves out the whole of a fix that overlaps an earlier one", () => {
    expect(merged(finding(safe(edit(1, 4, "-"))), finding(safe(edit(5, 6, "F"), edit(2, 2, "!"))))).toBe("a-ef");
  });
});

describe("planning", () => {
  /** A project in which each `!` is a syntax error. */
  function projectOf(texts: Record<string, string>): FixableProject {
    return {
      root: "/p",
      read: (path) => texts[path],
      syntaxErrorCount: (_path, text) => text.split("!").length - 1,
      substitute(path, text) {
        const previous = texts[path] ?? "";
        texts[path] = text;
        return () => (texts[path] = previous);
      },
    };
  }

  it("gives overlapping fixes a round each, and leaves the project as it was", () => {
    const project = projectOf({ "/p/a.cu": "ab" });
    const findings = (): Finding[] => {
      const text = project.read("/p/a.cu") ?? "";
      const letters = text.match(/[a-z]/g) ?? [];
      return letters.map((letter) => finding(safe(edit(0, 2, text.replace(letter, letter.toUpperCase())))));
    };
    const plan = planFixes(project, { findings, unsafe: false });
    expect(plan.changes).toMatchObject([{ path: "/p/a.cu", before: "ab", after: "AB" }]);
    expect(plan.fixed).toHaveLength(2);
    expect(project.read("/p/a.cu")).toBe("ab");
  });

  it("leaves alone a file that would parse worse, and the other half of its fix", () => {
    const project = projectOf({ "/p/a.cu": "a", "/p/a.h": "h", "/p/b.cu": "b!" });
    const all = [finding(safe(edit(0, 1, "A"), edit(0, 1, "!", "/p/a.h"))), finding(safe(edit(0, 1, "B", "/p/b.cu")))];
    const plan = planFixes(project, { findings: (round) => (round === 0 ? all : []), unsafe: false });
    expect(plan.changes).toMatchObject([{ path: "/p/b.cu", before: "b!", after: "B!" }]);
    expect(plan.refused).toEqual([{ path: "/p/a.h", reason: "the fixes would add a syntax error" }]);
  });

  it("leaves out the one fix that would bring up a finding elsewhere, and says so", () => {
    const project = projectOf({ "/p/a.cu": "abcd" });
    const text = (): string => project.read("/p/a.cu") ?? "";
    const findings = (): Finding[] =>
      [...text().matchAll(/[a-z]/g)].map(({ 0: symbol, index }) => ({
        ...finding(safe(edit(index, index + 1, symbol.toUpperCase()))),
        symbol,
      }));
    const inCaller = { ...finding(), rule: "double-release", symbol: "x", span: edit(0, 0, "", "/p/b.cu") };
    const plan = planFixes(project, {
      findings,
      watched: () => (text().includes("C") ? [inCaller] : []),
      unsafe: false,
    });
    expect(plan.changes.map(({ after }) => after)).toEqual(["ABcD"]);
    expect(plan.fixed.map(({ finding: { symbol } }) => symbol)).toEqual(["a", "b", "d"]);
    expect(plan.refused).toEqual([
      { path: "/p/a.cu", reason: "the fix for leak of `c` would bring up double-release of `x` in another file" },
    ]);
  });

  it.each([
    ["leaves its finding", "/p/a.cu", "would leave a finding just like it"],
    ["edits a file outside the project", "/usr/cuda.h", "outside the project"],
    ["edits a read-only file", "/p/locked.h", "permission denied"],
  ])("refuses a fix that %s", (_name, path, reason) => {
    const plan = planFixes(projectOf({ [path]: "" }), {
      findings: () => [finding(safe(edit(0, 0, "x", path)))],
      unsafe: false,
      whyNotEditable: (edited) => (edited === "/p/locked.h" ? "permission denied" : undefined),
    });
    expect(plan).toEqual({ changes: [], fixed: [], refused: [{ path, reason: expect.stringContaining(reason) }] });
  });
});
