import { expect, test } from "vitest";
import { fixSources } from "./in-memory";
import { ALL_RULES, testFindings, type Cases } from "./rule-cases";

/** What a Python example starts with: the modules, and a helper that raises or gives the outputs. */
export const PYTHON_PRELUDE = `from cuda.bindings import driver, nvrtc, runtime


def check(result):
    status, *outputs = result
    if int(status) != 0:
        raise RuntimeError(status)
    return outputs[0] if len(outputs) == 1 else tuple(outputs)

`;

/** A single text becomes `app.py`, after the prelude. */
export function inPython(cases: Cases): Cases {
  return Object.fromEntries(
    Object.entries(cases).map(([name, sources]) => [
      name,
      typeof sources === "string" ? { "app.py": PYTHON_PRELUDE + sources } : sources,
    ]),
  );
}

export function testPythonFindings(cases: Cases): void {
  testFindings(ALL_RULES, inPython(cases));
}

/** One test for each text before and after all its fixes. With no second text, it must stay as it is. */
export function testPythonFixes(cases: Readonly<Record<string, readonly [before: string, after?: string]>>): void {
  test.each(Object.entries(cases))("fix: %s", async (_, [before, after = before]) => {
    const fixed = await fixSources({ "app.py": PYTHON_PRELUDE + before }, { unsafe: true });
    expect(fixed["app.py"]?.slice(PYTHON_PRELUDE.length)).toBe(after);
  });
}
