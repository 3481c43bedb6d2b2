import { expect, test } from "vitest";
import { MemoryProject } from "../../../test/support/in-memory";
import { PYTHON_PRELUDE } from "../../../test/support/python";
import { withoutKernels } from "./device-code";

/** What is left out stands between « and ». */
test.each([
  [
    "a kernel between two functions",
    "def a():\n    x()\n@cute.kernel\ndef b(p):\n    «p[0] = 1»\n\ndef c():\n    y()\n",
  ],
  ["a method", "class A:\n\t@other\n\t@jit(fast=True)\n\t@more\n\tdef b(\nself\n):\n\t\t«self.c()»\n\tx = 1"],
  ["a string and a comment at the margin", '@jit\ndef b():\n    «s = """\ndef no():\n"""\n# (it\'s\n    t()»\nu()'],
  ["continued lines", "@jit\r\ndef b():\r\n    «x = 1 + \\\r\n2\r\n    f(\r\n3)»\r\n(y) = 2\r\n"],
  ["a docstring after it", '@jit\ndef b():\n    «x = 1»\n"""text"""\n'],
  ["a body on the line of its head", "@jit\ndef b(): x = 100\ndef c():\n    y = 100\n"],
  ["other decorators", "@kernel.setter\ndef b():\n    x = 100\n@jitter\ndef c():\n    y = 100\n"],
  ["a decorated class", "@jit\nclass B:\n    def c(self):\n        x = 100\n"],
  ["a decorator in a string", 's = """\n@jit\ndef b():\n    x = 100\n"""\n'],
  ["a body of interest", "@jit\ndef b():\n    wanted()\n"],
  ["an open bracket", "@jit\ndef b():\n    f(\ndef c():\n    y = 100\n"],
  ["an open string", '@jit\ndef b():\n    s = """\n    t\ndef c():\n    y = 100\n'],
])("%s", (_, marked) => {
  const expected = marked.replace(/«([^]*?)»/g, (_, body: string) => "pass".padEnd(body.length, "#"));
  expect(withoutKernels(marked.replace(/[«»]/g, ""), (body) => body.includes("wanted"))).toBe(expected);
});

test("a leak is found after a kernel, and in one that calls CUDA", async () => {
  const leak = (name: string): string => `def ${name}():\n    ${name} = check(driver.cuStreamCreate(0))\n`;
  const text = `${PYTHON_PRELUDE}@jit\ndef fill(p):\n    p[0] = 1\n${leak("after")}@jit\n${leak("inside")}`;
  const memory = await MemoryProject.open({ "app.py": text });
  expect(memory.findings().map(({ rule, symbol }) => `${rule} ${symbol}`)).toEqual(["leak after", "leak inside"]);
});
