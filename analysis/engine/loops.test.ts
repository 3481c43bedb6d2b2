import { describe } from "vitest";
import { casesFor, PATH_RULES, testFindings } from "../../test/support/rule-cases";

function relay(test: string, mark: string): string {
  return `
    void smooth(int rounds, bool isWide) {
      void* scratch;
      cudaMalloc(&scratch, 8);
      for (int round = 0; round < rounds; round++) {
        blur<<<1, 1>>>(scratch);
        cudaFree(scratch);
        if (${test})
          cudaMalloc(&scratch, 8); ${mark}
      }
    }`;
}

describe("a loop that acquires for its next round", () => {
  testFindings(PATH_RULES, {
    ...casesFor(["round < rounds - 1", "round + 1 != rounds"], "holds nothing after its last, under %s", (test) =>
      relay(test, ""),
    ),

    "still holds it where the test does not look at the round": `
      void smooth(int rounds) {
        void* scratch = nullptr;
        for (int round = 0; round < rounds; round++) {
          cudaFree(scratch);
          if (rounds > 1) cudaMalloc(&scratch, 8); // expect: leak
        }
      }`,

    "still holds what only its last round acquires": `
      void smooth(int rounds) {
        void* scratch;
        for (int round = 0; round < rounds; round++)
          if (round == rounds - 1) cudaMalloc(&scratch, 8); // expect: leak
      }`,
  });
});

testFindings(PATH_RULES, {
  "takes the array that a callee fills to be as long as the loop that empties it": `
    void fill(cudaArray** arrays, bool isFirst) {
      if (isFirst) for (int at = 0; at < deviceCount(); at++) cudaMallocArray(&arrays[at], &format, 8);
    }
    void project(int devices, int parts) {
      if (devices == 0) complain();
      cudaArray** arrays = new cudaArray*[devices];
      for (int part = 0; part < parts; part++) fill(arrays, !part);
      for (at = 0; at < devices; at++) cudaFreeArray(arrays[at]);
      delete[] arrays;
    }`,

  "takes a callee that does not always acquire to fill the caller's place once": `
    void step(int size, void** table) {
      if (size > 8 && !isReady(*table)) OR_THROW(cudaMalloc(table, 8));
      OR_THROW(cudaDeviceSynchronize());
    }
    void run(const std::vector<int>& sizes, void** table) { for (int size : sizes) step(size, table); }`,

  "follows what a helper allocates anew in a loop to the helper that frees it": `
      struct Tile { void* data; };
      void regrow(std::vector<Tile>& tiles, int n) {
        for (int i = 0; i < n; i++) { if (tiles[i].data) cudaFree(tiles[i].data); cudaMalloc(&tiles[i].data, 8); }
      }
      void drop(std::vector<Tile>& tiles) { for (auto& tile : tiles) cudaFree(tile.data); }
      void freed(int n) { std::vector<Tile> tiles(n); regrow(tiles, n); drop(tiles); }
      void lost(int n) { std::vector<Tile> tiles(n); regrow(tiles, n); }  // expect: leak`,
});

testFindings(PATH_RULES, {
  "tests of a loop's bound agree before and after it": `
    void given(int count) {
      void* block;
      if (count > 0) cudaMalloc(&block, count);
      for (int at = 0; at < count; at++) cudaMemset(block, at, 1);
      if (count > 0) cudaFree(block);
    }
    void inField(const Shape& shape) {
      void* block;
      if (shape.rows > 0) cudaMalloc(&block, 8);
      for (int at = 0; at < shape.rows; at++) cudaMemset(block, at, 1);
      if (shape.rows > 0) cudaFree(block);
    }
    void asked(const List& all, bool isWanted) {
      void* block;
      const int count = all.length();
      if (count > 0 && isWanted) cudaMalloc(&block, count);
      for (int at = 0; isWanted && at < count; at++) cudaMemset(block, at, 1);
      if (count > 0 && isWanted) cudaFree(block);
    }`,

  "a loop ends although only unresolved code changes what it tests": `
    void drain(int left) {
      void* block;
      while (left > 0) takeSome(left);
      cudaMalloc(&block, 8); // expect: leak
    }`,
});
