import { describe, expect, test } from "vitest";
import { MemoryProject } from "../../test/support/in-memory";
import { analyse } from "../checkers/function";
import type { FunctionFacts } from "../checkers/function-facts";
import { printCfg } from "../ir/print";
import type { SummaryProvider } from "./context";
import { printSummary } from "./print-summary";
import type { Summary } from "./summary-types";

const SOURCE = `
struct Pool { void* block; ~Pool() { cudaFree(block); } };
struct Bare { void* block; ~Bare() {} };
void check(cudaError_t status) { if (status != cudaSuccess) throw 1; }
cudaError_t grab(void** out) { return cudaMalloc(out, 8); }
void drop(void* block) { cudaFree(block); }
void fill(Pool& pool) { check(cudaMalloc(&pool.block, 8)); }
void fill_bare(Bare& bare) { check(cudaMalloc(&bare.block, 8)); }
int current() { int device; cudaGetDevice(&device); return device; }
void use(int device) { cudaSetDevice(device); }
void visit(void* block, void (*on)(void*)) { auto go = [&] { on(block); }; go(); }

void loses() { void* a; check(grab(&a)); check(cudaDeviceSynchronize()); drop(a); }
void owned() { Pool pool; fill(pool); }
void not_owned() { Bare bare; fill_bare(bare); }
void switches() { int old = current(); use(1); check(cudaDeviceSynchronize()); use(old); }
void lends() { void* a; check(grab(&a)); visit(a, nullptr); }
`;

function verdicts({ resources, changes }: FunctionFacts): string[] {
  return [
    ...resources.map(({ acquired, losses }) => `${acquired.kind.id} lost by ${losses[0]?.by ?? "nothing"}`),
    ...changes.map(({ change, exits }) => `${change.kind.id} left by ${exits[0]?.by}`),
  ];
}

async function open(name: string) {
  const memory = await MemoryProject.open({ "a.cu": SOURCE });
  const { project } = memory;
  const [outline] = project.files.functionsNamed(memory.path("a.cu"), name);
  if (!outline) throw new Error(`There is no ${name}`);
  return { provider: project.summaryProvider, outline, cfg: project.readableCfg(outline) };
}

describe("summaries that have been through JSON", () => {
  test.each([
    ["loses", ["device-memory lost by throw"]],
    ["owned", ["device-memory lost by nothing"]],
    ["not_owned", ["device-memory lost by return"]],
    ["switches", ["device left by throw"]],
    ["lends", ["device-memory lost by nothing"]],
  ])("tell the same of %s", async (name, expected) => {
    const { provider, cfg } = await open(name);
    const copying: SummaryProvider = {
      ...provider,
      summary: (outline) => JSON.parse(JSON.stringify(provider.summary(outline))) as Summary,
    };
    expect([verdicts(analyse(cfg, provider)), verdicts(analyse(cfg, copying))]).toEqual([expected, expected]);
  });
});

test("a function's graph and summary can be printed", async () => {
  const { provider, outline, cfg } = await open("grab");
  const summary = provider.summary(outline);
  expect(printCfg(cfg)).toMatch(/^\d+: \S+ = cudaMalloc\(out'0, 8\) \[api; on a throw \d+\] -> \d+$/m);
  expect(summary && printSummary(summary)).toMatch(
    /^success, giving 0\n {2}acquires device-memory (\S+)\n {2}@out'0\* = \1$/m,
  );
});
