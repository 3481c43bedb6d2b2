/** What the language server shows while a function is half typed. */
import { describe, expect, it } from "vitest";
import * as lsp from "vscode-languageserver-protocol";
import { PYTHON_PRELUDE } from "./support/python";
import { LOST_ON_ERROR, NEVER_FREED, neverFreed } from "./support/samples";
import { sampleProject } from "./support/scratch";
import { PULLS, TestEditor } from "./support/test-editor";

/** With no pause, only being half typed holds a function's findings. With an endless one, no test depends on a clock. */
const [NO_PAUSE, ENDLESS_PAUSE] = [{ typingPause: 0 }, { typingPause: 3_600_000 }];
const CURSOR = "▮";

/** A document that is typed into at its `CURSOR`. */
class Typist {
  private constructor(
    readonly editor: TestEditor,
    readonly name: string,
    private text: string,
  ) {}

  static async start(text: string, settings: object, name = "src/a.cu"): Promise<Typist> {
    const editor = await TestEditor.start(sampleProject(), PULLS, undefined, { settings });
    await editor.open(name, text.replace(CURSOR, ""), name.endsWith(".py") ? "python" : "cuda-cpp");
    await editor.pull(name);
    return new Typist(editor, name, text);
  }

  /** Gives each different thing that the editor shows meanwhile. */
  async type(keys: string): Promise<string[]> {
    const seen = [await this.shown()];
    for (const key of keys) {
      await this.replace(CURSOR, key + CURSOR);
      // The second is after the pause, if that is none.
      for (const shown of [await this.shown(), await this.shown()]) if (shown !== seen.at(-1)) seen.push(shown);
    }
    return seen;
  }

  replace(old: string, text: string): Promise<void> {
    this.text = this.text.replace(old, text);
    return this.editor.type(this.name, this.text.replace(CURSOR, ""));
  }

  moveBefore(text: string): void {
    this.text = this.text.replace(CURSOR, "").replace(text, CURSOR + text);
  }

  async shown(): Promise<string> {
    const rules = (await this.editor.pull(this.name)).map(({ code }) => String(code));
    return [this.editor.status(this.name)?.state, ...rules].join(" ");
  }

  comesToShow(shown: string): Promise<void> {
    return expect.poll(() => this.shown()).toBe(shown);
  }
}

const LEAKING = `#include "check.h"\nvoid f(int n) {\n  void* d;\n  CHECK(cudaMalloc(&d, n));\n  ${CURSOR}\n}\n`;
const CORRECT = `int f(int n) {\n  void* buf;\n  if (cudaMalloc(&buf, n)) return 1;\n  ${CURSOR}\n  cudaFree(buf);\n  return 0;\n}\n`;

describe("however slowly one types", () => {
  it("a leak stays until its release is typed", async () => {
    const typist = await Typist.start(LEAKING, NO_PAUSE);
    expect(await typist.type("CHECK(cudaMemset(d, 0, n));\n  cudaFree(d)")).toEqual(["checked leak"]);
    expect(typist.editor.status("src/a.cu")?.details.join()).toContain("keeps its earlier findings");
    await typist.type(";");
    await typist.comesToShow("checked leak-on-error");
  });

  it("an early exit in correct code shows nothing, and the next function keeps its finding", async () => {
    const typist = await Typist.start(CORRECT + NEVER_FREED, NO_PAUSE);
    expect(await typist.type("if (n > 9) { cudaFree(buf); return 2; }")).toEqual(["checked leak"]);
  });

  it.each(["/* a note */", 'puts("}");', "} {"])("%s changes nothing on its way", async (keys) => {
    const typist = await Typist.start(LEAKING + NEVER_FREED, NO_PAUSE);
    expect(await typist.type(keys.slice(0, -1))).toEqual(["checked leak leak"]);
  });

  it("a second statement on a line is as half typed as the first", async () => {
    const typist = await Typist.start(CORRECT.replace(CURSOR, `n++;${CURSOR}`), NO_PAUSE);
    expect(await typist.type(" if (n > 9) n--;")).toEqual(["checked"]);
  });

  it("macros that do not parse elsewhere in the file hide no half-typed statement", async () => {
    const macros = "BEGIN_TABLE(int, {) ROW(1) ROW(2) END_TABLE(})\n";
    const typist = await Typist.start(LEAKING + macros + "/* The end. */\n", NO_PAUSE);
    expect(await typist.type("if (n) { n++; } /* a note */ cudaFree(d)")).toEqual(["checked leak"]);
    await typist.type(";");
    await typist.comesToShow("checked");
  });

  it("a Python leak stays until its release is typed", async () => {
    const leaking = (name: string): string => `def ${name}(n):\n    d = check(driver.cuMemAlloc(n))\n`;
    const typist = await Typist.start(
      `${PYTHON_PRELUDE}${leaking("f")}    ${CURSOR}\n\n${leaking("g")}`,
      NO_PAUSE,
      "a.py",
    );
    const keys = "check(driver.cuMemsetD8(d, 0, n))\n    check(driver.cuMemFree(d)";
    expect(await typist.type(keys)).toEqual(["checked leak leak"]);
    await typist.type(")");
    await typist.comesToShow("checked leak-on-error leak");
  });
});

it("shows a new finding only after the pause, and then has the editor pull it", async () => {
  const typist = await Typist.start(CORRECT, ENDLESS_PAUSE);
  expect(await typist.type("if (n > 9) return 2;")).toEqual(["checked"]);
  await typist.editor.configure({ typingPause: 200 });
  await typist.type(" ");
  await typist.comesToShow("checked leak-on-error");
});

it("moves a kept finding and its path with the text", async () => {
  const typist = await Typist.start(LOST_ON_ERROR.replace("void* buffer;", `$&${CURSOR}`), ENDLESS_PAUSE);
  const lines = async (): Promise<number[]> =>
    (await typist.editor.pull("src/a.cu"))
      .flatMap(({ range, relatedInformation = [] }) => [
        range,
        ...relatedInformation.map(({ location }) => location.range),
      ])
      .map(({ start }) => start.line);
  const before = await lines();
  await typist.type("\n\n  CHECK(");
  expect((await lines()).slice(0, 2)).toEqual(before.slice(0, 2).map((line) => line + 2));
});

it("keeps checking the other functions at each key", async () => {
  const text = `void drop(void* p) {\n  ${CURSOR}\n}\n${NEVER_FREED.replace("(void)cudaMemset(scratch, 0, size)", "drop(scratch)")}`;
  const typist = await Typist.start(text, ENDLESS_PAUSE);
  expect(await typist.shown()).toBe("checked leak");
  expect((await typist.type("cudaFree(p);")).at(-1)).toBe("checked");
});

it("shows a fix or a paste at once", async () => {
  const typist = await Typist.start(LEAKING, ENDLESS_PAUSE);
  await typist.replace(CURSOR, "// Done.\n  cudaFree(d);");
  expect(await typist.shown()).toBe("checked");
});

it("says that a broken function is not checked when the user saves, but not on auto-save", async () => {
  const typist = await Typist.start(LEAKING, NO_PAUSE);
  await typist.type("CHECK(cudaMemset(d,");
  await typist.editor.save("src/a.cu", lsp.TextDocumentSaveReason.AfterDelay);
  expect(await typist.shown()).toBe("checked leak");
  await typist.editor.save("src/a.cu", lsp.TextDocumentSaveReason.Manual);
  expect(await typist.shown()).toBe("partly skipped-function");
});

it("is not held up by a function that was left broken", async () => {
  const typist = await Typist.start(LEAKING + neverFreed("g"), NO_PAUSE);
  await typist.type("cudaMemset(d, 0 n);");
  typist.moveBefore("(void)cudaMemset(scratch, 0, size);");
  await typist.replace("(void)cudaMemset(scratch, 0, size);", "");
  await typist.type("cudaFree(scratch);");
  await typist.comesToShow("partly skipped-function");
});

describe("checking on save", () => {
  it("keeps the findings of the saved text until the next save, of any kind", async () => {
    const typist = await Typist.start(LEAKING, { run: "onSave", ...NO_PAUSE });
    expect(await typist.type("cudaFree(d);")).toEqual(["checked leak"]);
    expect(typist.editor.status("src/a.cu")?.details).toContain("Your edits are checked when you save.");
    await typist.editor.save("src/a.cu", lsp.TextDocumentSaveReason.FocusOut);
    expect(await typist.shown()).toBe("checked");
  });

  it("does not hold for an untitled document", async () => {
    const typist = await Typist.start(LEAKING, { run: "onSave", ...NO_PAUSE }, "untitled:1");
    await typist.type("cudaFree(d);");
    await typist.comesToShow("checked");
  });
});
