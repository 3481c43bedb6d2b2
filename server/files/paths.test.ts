import { expect, it, vi } from "vitest";
import { filePathOf, isWithin, pathFrom, toSourcePath } from "./paths";

vi.mock("node:path", async (original) => {
  const { win32, posix } = await original<typeof import("node:path")>();
  return { resolve: (...segments: string[]) => win32.resolve(...segments), sep: win32.sep, posix };
});

it.each(["file:///c%3A/My%20Code/caf%C3%A9.cu", "file:///C:/My%20Code/café.cu", "file:///c:/My Code/x/../café.cu"])(
  "on Windows, knows %s by the path that the command line gives it",
  (uri) => {
    expect(filePathOf(uri)).toBe("C:/My Code/café.cu");
    expect(toSourcePath("c:\\My Code", "café.cu")).toBe("C:/My Code/café.cu");
  },
);

it("takes a drive's root for a folder like any other", () => {
  const root = toSourcePath("d:\\");
  expect([isWithin(root, "D:/a.cu"), isWithin(root, "C:/a.cu"), pathFrom(root, "D:/a.cu")]).toEqual([
    true,
    false,
    "a.cu",
  ]);
});
