import { expect, it } from "vitest";
import { NOT_CUDA_PYTHON } from "../server/protocol";
import { PYTHON_PRELUDE } from "./support/python";
import { scratchFolder } from "./support/scratch";
import { TestEditor } from "./support/test-editor";

it("reports and repairs an unsaved Python file that uses the bindings", async () => {
  const text = `${PYTHON_PRELUDE}def start():\n    return driver.cuInit(0) == 0\n`;
  const editor = await TestEditor.start(scratchFolder({}), {});
  await editor.open("app.py", text, "python");
  await expect.poll(() => editor.pushedRules("app.py")).toEqual(["wrong-status"]);
  const [action] = await editor.actions("app.py", text.split("\n").length - 1);
  expect(await editor.apply("app.py", action)).toBe(text.replace("(0) ==", "(0)[0] =="));
});

it("leaves other Python files alone, and says why", async () => {
  const editor = await TestEditor.start(scratchFolder({}), {});
  await editor.open("plain.py", "def start(:\n", "python");
  await expect.poll(() => JSON.stringify(editor.status("plain.py"))).toContain(NOT_CUDA_PYTHON);
  expect(editor.pushedRules("plain.py") ?? []).toEqual([]);
});
