import { expect } from "vitest";
import { MemoryProject, type PlacedFinding, type Sources } from "./in-memory";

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
 *
 * The prefilters must change no finding, and a case with no mark must have a function that was analysed.
 */
export async function expectMarked(sources: Sources | string, rules?: readonly string[]): Promise<void> {
  const files = typeof sources === "string" ? { "main.cu": `#include "checks.h"\n${sources}` } : sources;
  const marked = Object.entries(files).flatMap(([path, text]) =>
    text.split("\n").flatMap((line, at) => {
      const ids = /expect: ([a-z-]+(?:, [a-z-]+)*)/.exec(line)?.[1]?.split(", ") ?? [];
      return ids.map((rule) => `${path}:${at + 1} ${rule}`);
    }),
  );
  const usual = await MemoryProject.open({ "checks.h": CHECKS, ...files });
  const unfiltered = await MemoryProject.open({ "checks.h": CHECKS, ...files }, { prefilters: false });
  const findings = usual.findings();
  const found = findings
    .filter(({ rule }) => rules?.includes(rule) ?? true)
    .map(({ path, line, rule }) => `${path}:${line} ${rule}`);
  expect(found.sort()).toEqual(marked.sort());
  const describe = ({ path, line, message }: PlacedFinding): string => `${path}:${line} ${message}`;
  expect(findings.map(describe), "the findings with and without prefilters").toEqual(
    unfiltered.findings().map(describe),
  );
  if (marked.length === 0) expect(usual.analysedFunctions(), "the functions analysed").toBeGreaterThan(0);
}
