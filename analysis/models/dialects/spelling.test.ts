import { expect, test } from "vitest";
import { LIBRARIES } from "../libraries";
import { libraryFunction, listedFunction } from "../lookup";
import { catalogName, GPU_CALL_TEXT, spellLike } from "./spelling";

test.each([
  ["cuMemAlloc", "cuMemFree"],
  ["cuMemAlloc_v2", "cuMemFree"],
  ["pfn_cuMemAlloc", "pfn_cuMemFree"],
  ["pfn_cuMemAlloc_v2", "pfn_cuMemFree"],
  ["cuMemAlloc_v2_ptr", "cuMemFree_ptr"],
])("%s is cuMemAlloc, and goes with %s", (spelling, release) => {
  expect(catalogName(spelling)).toBe("cuMemAlloc");
  expect(spellLike("cuMemFree", spelling)).toBe(release);
  expect(GPU_CALL_TEXT.test(`${spelling}(&p, 8);`)).toBe(true);
});

test("a version has the rows of its function, and keeps its own name", () => {
  expect(listedFunction("pfn_cuMemFree_v2")).toMatchObject({ name: "cuMemFree_v2", releases: { length: 2 } });
  expect(libraryFunction("cuMemcpyDtoHAsync_v2_ptsz")).toMatchObject({
    action: "copy",
    direction: "deviceToHost",
    isAsynchronous: true,
    roles: { destination: 0, source: 1, byteCount: 2, stream: 3 },
  });
});

test("a function of a project's is no version of the C library's", () => {
  expect(listedFunction("free_v2")).toBeUndefined();
});

test("the text of each GPU library's acquisitions is found", () => {
  const calls = LIBRARIES.flatMap(({ isHost, resources }) => (isHost ? [] : resources)).flatMap(
    ({ acquire }) => acquire,
  );
  const spelled = (name: string): string => [listedFunction(name)?.library.namespace ?? [], name].flat().join("::");
  expect(calls.filter(({ name }) => !GPU_CALL_TEXT.test(`${spelled(name)}(`))).toEqual([]);
});
