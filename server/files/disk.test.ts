import { spawnSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  constants,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { scratchFolder } from "../../test/support/scratch";
import { readSourceFile, rewriteSourceFile, whyNotWritable } from "./disk";

vi.mock("node:fs", async (importOriginal) => {
  const real = await importOriginal<typeof import("node:fs")>();
  return { ...real, writeFileSync: vi.fn(real.writeFileSync) };
});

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
    { problem: "binary or in an unsupported encoding, as it has a NUL byte" },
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

it("leaves a read-only file as it is, for root too, and behind a symbolic link", () => {
  const folder = scratchFolder({ "a.cu": "old" });
  chmodSync(`${folder}/a.cu`, 0o444);
  symlinkSync("a.cu", `${folder}/link.cu`);
  for (const path of [`${folder}/a.cu`, `${folder}/link.cu`]) {
    expect(whyNotWritable(path)).toContain("read-only");
    expect(() => rewriteSourceFile(path, "old", "new")).toThrow("read-only");
  }
  expect(readFileSync(`${folder}/a.cu`, "utf8")).toBe("old");
});

it("gives another user's file back to that user", ({ skip }) => {
  skip(process.getuid?.() !== 0, "only root can make a file of another user");
  const path = `${scratchFolder({ "a.cu": "old" })}/a.cu`;
  chownSync(path, 1234, 5678);
  rewriteSourceFile(path, "old", "new");
  expect(statSync(path)).toMatchObject({ uid: 1234, gid: 5678 });
  expect(readFileSync(path, "utf8")).toBe("new");
});

it("leaves the file whole where the system takes only a part of the new text", () => {
  const folder = scratchFolder({ "a.cu": "old" });
  const script = `require("./server/files/disk.ts").rewriteSourceFile(process.argv[1], "old", "x".repeat(4e6))`;
  const node = [process.execPath, "--import", "tsx", "--eval", script, `${folder}/a.cu`];
  const { stderr } = spawnSync("sh", ["-c", 'ulimit -f 2000 && exec "$@"', "sh", ...node], { encoding: "utf8" });
  expect(stderr).toContain("file too large");
  expect(readFileSync(`${folder}/a.cu`, "utf8")).toBe("old");
  expect(readdirSync(folder)).toEqual(["a.cu"]);
});

describe("a file with two names", () => {
  function linkedFolder(): string {
    const folder = scratchFolder({ "a.cu": "old text" });
    chmodSync(`${folder}/a.cu`, 0o764);
    linkSync(`${folder}/a.cu`, `${folder}/b.cu`);
    return folder;
  }

  const contents = (folder: string): string[] =>
    readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, "utf8"));

  /** Lets the copy be written, and stops the next writes halfway. */
  function failWrites(count: number): void {
    const write = vi.mocked(writeFileSync);
    write.mockImplementationOnce((file, bytes) => void writeSync(file as number, bytes as Buffer));
    for (let done = 0; done < count; done++) {
      write.mockImplementationOnce((file, bytes) => {
        writeSync(file as number, bytes as Buffer, 0, Math.floor((bytes as Buffer).length / 2));
        throw new Error("the disk is full");
      });
    }
  }

  it.each(["new", "a new and longer text"])("has the text '%s' under both, and may be fixed under each", (text) => {
    const folder = linkedFolder();
    rewriteSourceFile(`${folder}/a.cu`, "old text", text);
    expect(contents(folder)).toEqual([text, text]);
    rewriteSourceFile(`${folder}/b.cu`, "old text", text);
    expect(statSync(`${folder}/a.cu`)).toMatchObject({ nlink: 2, mode: constants.S_IFREG | 0o764 });
  });

  it("gets its old text back after a failed write", () => {
    const folder = linkedFolder();
    failWrites(1);
    expect(() => rewriteSourceFile(`${folder}/a.cu`, "old text", "a new and longer text")).toThrow(
      /^the disk is full$/,
    );
    expect(contents(folder)).toEqual(["old text", "old text"]);
  });

  it("has its fixed text kept beside it if that fails too", () => {
    const folder = linkedFolder();
    failWrites(2);
    expect(() => rewriteSourceFile(`${folder}/a.cu`, "old text", "a new and longer text")).toThrow(
      `its fixed text is in ${folder}/.cuda-hygiene-`,
    );
    expect(contents(folder)).toContain("a new and longer text");
  });
});
