import { describe, expect, test } from "vitest";
import { LIBRARIES } from "./libraries";

const kinds = LIBRARIES.flatMap((library) => library.resources);
const states = LIBRARIES.flatMap((library) => library.states ?? []);

function librariesOf(name: string): string[] {
  return LIBRARIES.filter(({ functions }) => functions.test(name)).map((library) => library.name);
}

function repeated(values: readonly string[]): string[] {
  return values.filter((value, index) => values.indexOf(value) !== index);
}

describe("the catalog", () => {
  test("gives each kind and each state an id of its own", () => {
    expect(repeated(kinds.map(({ id }) => id))).toEqual([]);
    expect(repeated(states.map(({ id }) => id))).toEqual([]);
  });

  test("lets a call acquire only one kind", () => {
    expect(repeated(kinds.flatMap((kind) => kind.acquire.map(({ name }) => name)))).toEqual([]);
  });

  test("has a release for each acquisition, with all its arguments", () => {
    const unreleasable = kinds.flatMap((kind) =>
      kind.acquire.filter(({ releasedBy, repeats = [] }) => {
        const release = kind.release.find(({ name }) => releasedBy === undefined || name === releasedBy);
        return release === undefined || (release.arity ?? 1) !== repeats.length + 1;
      }),
    );
    expect(unreleasable).toEqual([]);
  });

  test("puts each listed call in exactly one library", () => {
    const calls = [
      ...kinds.flatMap((kind) => [...kind.acquire, ...kind.release].map(({ name }) => name)),
      ...states.flatMap((state) =>
        state.shape === "bracket"
          ? [...state.open, ...state.close]
          : [...state.get, ...state.set, ...(state.exchange ?? [])].map(({ name }) => name),
      ),
      ...LIBRARIES.flatMap((library) => library.teardowns ?? []),
    ];
    expect(calls.filter((name) => librariesOf(name).length !== 1)).toEqual([]);
  });

  test.each([
    ["cuLaunchKernel", "CUDA driver"],
    ["cuFileRead", "cuFile"],
    ["cublasLtMatmul", "cuBLASLt"],
    ["nvjpeg2kDecode", "nvJPEG2000"],
    ["ncclAllReduce", "NCCL"],
    ["hipMemcpy", "HIP"],
    ["hipblasLtMatmul", "hipBLASLt"],
    ["rocblas_sgemm", "rocBLAS"],
    ["MPI_Allreduce", "MPI"],
    ["sqrtf", "C"],
  ])("takes %s for a function of %s", (name, library) => {
    expect(librariesOf(name)).toEqual([library]);
  });

  test.each([
    "current",
    "hipify",
    "rocblas_int",
    "rocblas_status_success",
    "cuda",
    "cuCreal",
    "curand_init",
    "ncclCalloc",
    "stream",
    "strtok",
    "memory",
    "MPI_FLOAT",
  ])("takes %s for no library's function", (name) => {
    expect(librariesOf(name)).toEqual([]);
  });

  test("lets the runtime and the driver release each other's memory, but not across kinds", () => {
    const releasesOf = (id: string): string[] =>
      kinds.filter((kind) => kind.id === id).flatMap((kind) => kind.release.map(({ name }) => name));
    expect(releasesOf("device-memory")).toEqual(expect.arrayContaining(["cudaFree", "cudaFreeAsync", "cuMemFree"]));
    expect(releasesOf("managed-memory")).not.toContain("cudaFreeAsync");
    expect(releasesOf("pinned-memory")).toEqual(["cudaFreeHost", "cuMemFreeHost", "hipHostFree", "hipFreeHost"]);
  });
});
