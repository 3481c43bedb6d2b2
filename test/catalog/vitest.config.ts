import { defineConfig } from "vitest/config";

// Apart from `npm test`, which must pass with no CUDA headers.
export default defineConfig({ test: { include: ["test/catalog/*.check.ts"] } });
