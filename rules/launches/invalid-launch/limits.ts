import { MAX_BLOCK_DEPTH, MAX_BLOCK_THREADS, MAX_GRID_HEIGHT } from "../../../analysis/api/models";

/** The extent that breaks a limit, and how. */
export function brokenLimit<Extent>(
  grid: readonly Extent[],
  block: readonly Extent[],
  valueOf: (extent: Extent) => number | undefined,
): { readonly extent: Extent; readonly message: string } | undefined {
  const above = (extents: readonly Extent[], limit: number): Extent | undefined =>
    extents.find((extent) => (valueOf(extent) ?? 0) > limit);
  const threads = block.reduce((product, extent) => product * (valueOf(extent) ?? 1), 1);
  const faults: readonly (readonly [Extent | undefined, string])[] = [
    [
      threads > MAX_BLOCK_THREADS ? block[0] : undefined,
      `a block has ${threads} threads, and the limit is ${MAX_BLOCK_THREADS}`,
    ],
    [above(block.slice(2), MAX_BLOCK_DEPTH), `the block's z is over ${MAX_BLOCK_DEPTH}`],
    [above(grid.slice(1), MAX_GRID_HEIGHT), `the grid's y or z is over ${MAX_GRID_HEIGHT}`],
  ];
  const [extent, message = ""] = faults.find(([found]) => found) ?? [];
  return extent && { extent, message };
}
