import { expect } from "vitest";
import { checkSources, type Sources } from "./in-memory";

/** Checks that fail in each of the usual ways, as `checks.h`. */
export const CHECKS = `#pragma once
#define OR_THROW(call) do { cudaError_t status_ = (call); if (status_ != cudaSuccess) throw Failure(status_); } while (0)
#define OR_RETURN(call) do { cudaError_t status_ = (call); if (status_ != cudaSuccess) return status_; } while (0)
#define OR_GOTO(call, label) do { status = (call); if (status != cudaSuccess) goto label; } while (0)
#define OR_EXIT(call) do { if ((call) != 0) exit(1); } while (0)
#define OR_LOG(call) do { if ((call) != 0) puts("failed"); } while (0)
`;

/**
 * Asserts that the findings are exactly those that `expect: rule, rule` comments mark. A single text is `main.cu`, with
 * `checks.h` included. Only the given rules are compared, or else all of them.
 */
export async function expectMarked(sources: Sources | string, rules?: readonly string[]): Promise<void> {
  const files = typeof sources === "string" ? { "main.cu": `#include "checks.h"\n${sources}` } : sources;
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, at) => {
      const ids = /expect: ([a-z-]+(?:, [a-z-]+)*)/.exec(line)?.[1]?.split(", ") ?? [];
      return ids.map((rule) => `${path}:${at + 1} ${rule}`);
    }),
  );
  const found = (await checkSources({ "checks.h": CHECKS, ...files }))
    .filter(({ rule }) => rules?.includes(rule) ?? true)
    .map(({ path, line, rule }) => `${path}:${line} ${rule}`);
  expect(found.sort()).toEqual(marked.sort());
}
