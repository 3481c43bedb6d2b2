import { describe, it } from "vitest";
import { expectPaths } from "../../test/support/leak-rules";

function expectRelay(test: string, mark: string): Promise<void> {
  return expectPaths(`
    void smooth(int rounds, bool isWide) {
      void* scratch;
      cudaMalloc(&scratch, 8);
      for (int round = 0; round < rounds; round++) {
        blur<<<1, 1>>>(scratch);
        cudaFree(scratch);
        if (${test})
          cudaMalloc(&scratch, 8); ${mark}
      }
    }`);
}

describe("a loop that acquires for its next round", () => {
  it.each(["round < rounds - 1", "round + 1 != rounds"])("holds nothing after its last, under %s", (test) =>
    expectRelay(test, ""),
  );

  it("still holds it where the test does not look at the round", () =>
    expectPaths(`
      void smooth(int rounds) {
        void* scratch = nullptr;
        for (int round = 0; round < rounds; round++) {
          cudaFree(scratch);
          if (rounds > 1) cudaMalloc(&scratch, 8); // expect: leak
        }
      }`));

  it("still holds what only its last round acquires", () =>
    expectPaths(`
      void smooth(int rounds) {
        void* scratch;
        for (int round = 0; round < rounds; round++)
          if (round == rounds - 1) cudaMalloc(&scratch, 8); // expect: leak
      }`));
});

it("takes the array that a callee fills to be as long as the loop that empties it", () =>
  expectPaths(`
    void fill(cudaArray** arrays, bool isFirst) {
      if (isFirst) for (int at = 0; at < deviceCount(); at++) cudaMallocArray(&arrays[at], &format, 8);
    }
    void project(int devices, int parts) {
      if (devices == 0) complain();
      cudaArray** arrays = new cudaArray*[devices];
      for (int part = 0; part < parts; part++) fill(arrays, !part);
      for (at = 0; at < devices; at++) cudaFreeArray(arrays[at]);
      delete[] arrays;
    }`));

it("takes a callee that does not always acquire to fill the caller's place once", () =>
  expectPaths(`
    void step(int size, void** table) {
      if (size > 8 && !isReady(*table)) OR_THROW(cudaMalloc(table, 8));
      OR_THROW(cudaDeviceSynchronize());
    }
    void run(const std::vector<int>& sizes, void** table) { for (int size : sizes) step(size, table); }`));
