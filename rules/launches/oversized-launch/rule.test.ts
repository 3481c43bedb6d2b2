import { testFindings } from "../../../test/support/rule-cases";

testFindings(["oversized-launch"], {
  "rows in the grid's y": `void run(int rows) { fill<<<dim3(1, rows), 32>>>(); } // expect: oversized-launch`,
  "columns in the block": `void run(int columns) { dim3 block(columns); fill<<<1, block>>>(); } // expect: oversized-launch`,
  "quiet with a cap": `void run(int columns) { fill<<<1, std::min(columns, 1024)>>>(); }`,
  "quiet after an assertion": `void run(int columns) { assert(columns <= 1024); fill<<<1, columns>>>(); }`,
  "quiet for a size from the occupancy API": `void run() { int grid, size; cudaOccupancyMaxPotentialBlockSize(&grid, &size, fill); fill<<<grid, size>>>(); }`,
  "quiet for a size that the caller chose for the launch": `void run(int threads) { fill<<<1, threads>>>(); }`,
  "a tensor's batch in the grid's y": `void run(Tensor cells) { fill<<<dim3(cells.size(1), cells.size(0)), 32>>>(); } // expect: oversized-launch`,
  "quiet for a batch that is bounded, and for another extent": `void run(Tensor cells) {
  assert(cells.size(0) < 65536);
  fill<<<dim3(8, cells.size(0), cells.size(1)), 32>>>();
}`,
});
