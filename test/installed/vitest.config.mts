import { defineConfig } from "vitest/config";

// Apart from `npm test`, which needs no network and no programs but git and a compiler.
export default defineConfig({
  test: {
    include: ["test/installed/*.check.ts"],
    maxWorkers: 2,
    testTimeout: 600_000,
    // Removing a checkout with its node_modules takes a while.
    hookTimeout: 120_000,
    expect: { requireAssertions: true },
  },
});
