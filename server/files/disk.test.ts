import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scratchFolder } from "../../test/support/scratch";
import { readSourceFile, rewriteSourceFile } from "./disk";

const TEXT = "// café\r\nint a;\nint b;";
const utf16be = (text: string): Buffer => Buffer.from(text, "utf16le").swap16();

describe.each<[string, (text: string) => Buffer]>([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16LE with a mark", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16BE with a mark", (text) => utf16be(`\ufeff${text}`)],
  ["UTF-16LE", (text) => Buffer.from(text, "utf16le")],
  ["UTF-16BE", utf16be],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ["Latin-1 after a UTF-8 mark", (text) => Buffer.from(`\xef\xbb\xbf${text}`, "latin1")],
])("a file in %s", (_name, store) => {
  it("is read, and rewritten with every other byte unchanged", () => {
    const path = `${scratchFolder({ "a.cu": store(TEXT) })}/a.cu`;
    expect(readSourceFile(path)).toMatchObject({ text: TEXT });
    rewriteSourceFile(path, TEXT, `${TEXT} int c;`);
    expect(readFileSync(path)).toEqual(store(`${TEXT} int c;`));
  });
});

it("reads lone carriage returns as line ends, and writes them back", () => {
  const path = `${scratchFolder({ "a.cu": "// a\rint b;\r" })}/a.cu`;
  rewriteSourceFile(path, "// a\nint b;\n", "// a\nint b;\nint c;\n");
  expect(readFileSync(path, "utf8")).toBe("// a\rint b;\rint c;\r");
});

it("says why a file cannot be read", () => {
  const folder = scratchFolder({ "binary.h": Buffer.from([0x7f, 0x45, 0, 0, 1, 2, 3, 4]), "huge.h": "" });
  truncateSync(`${folder}/huge.h`, 11 * 2 ** 20);
  expect(["binary.h", "huge.h", "missing.h", "."].map((name) => readSourceFile(`${folder}/${name}`))).toEqual([
    { problem: "binary, or not in a supported encoding" },
    { problem: "larger than 10 MiB" },
    { problem: "no such file or directory" },
    { problem: "not a regular file" },
  ]);
});

it("writes through a symbolic link, keeps permissions, and leaves no temporary file", () => {
  const folder = scratchFolder({ "real.cu": "old" });
  chmodSync(`${folder}/real.cu`, 0o764);
  symlinkSync("real.cu", `${folder}/link.cu`);
  rewriteSourceFile(`${folder}/link.cu`, "old", "new");
  expect(readFileSync(`${folder}/real.cu`, "utf8")).toBe("new");
  expect(statSync(`${folder}/real.cu`).mode & 0o777).toBe(0o764);
  expect(lstatSync(`${folder}/link.cu`).isSymbolicLink()).toBe(true);
  expect(readdirSync(folder)).toEqual(["link.cu", "real.cu"]);
});

it("refuses a file that has changed since it was read, and text that its encoding cannot hold", () => {
  const path = `${scratchFolder({ "a.cu": Buffer.from("é", "latin1") })}/a.cu`;
  expect(() => rewriteSourceFile(path, "older", "new")).toThrow("it changed");
  expect(() => rewriteSourceFile(path, "é", "é→")).toThrow("encoding");
  expect(readFileSync(path, "latin1")).toBe("é");
});
