import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{analysis,fixes,rules,server,syntaxes,test}/**/*.test.ts"],
    globalSetup: "test/support/scratch-cache.ts",
    // Many tests start a process or a compiler; the limit only has to catch a hang.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
  },
});
