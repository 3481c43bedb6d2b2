import { expect, test } from "vitest";
import { fixSources, type Sources } from "./in-memory";
import { expectMarked } from "./marked";

/** What a Python example starts with: the modules, and a helper that raises or gives the outputs. */
export const PYTHON_PRELUDE = `from cuda.bindings import driver, nvrtc, runtime


def check(result):
    status, *outputs = result
    if int(status) != 0:
        raise RuntimeError(status)
    return outputs[0] if len(outputs) == 1 else tuple(outputs)

`;

/** One test for each source, whose `expect:` comments mark its findings. A single text follows the prelude. */
export function testPythonFindings(cases: Readonly<Record<string, Sources | string>>): void {
  test.each(Object.entries(cases))("%s", (_, sources) =>
    expectMarked(typeof sources === "string" ? { "app.py": PYTHON_PRELUDE + sources } : sources),
  );
}

/** One test for each text before and after all its fixes. With no second text, it must stay as it is. */
export function testPythonFixes(cases: Readonly<Record<string, readonly [before: string, after?: string]>>): void {
  test.each(Object.entries(cases))("fix: %s", async (_, [before, after = before]) => {
    const fixed = await fixSources({ "app.py": PYTHON_PRELUDE + before }, { unsafe: true });
    expect(fixed["app.py"]?.slice(PYTHON_PRELUDE.length)).toBe(after);
  });
}
