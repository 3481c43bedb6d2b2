/** Acquisitions and releases that do not behave as the usual ones do. */
import type { Debt } from "../body";
import { DEVICE_MEMORY, RESOURCES, type Resource } from "../resources";
import { releaseOf, work } from "../steps";
import { acquireAndUse, declarePointer, payHere, type Shape } from "./shape";

const FROM_POOL: Resource = {
  ...DEVICE_MEMORY,
  acquire: ["cudaMallocAsync(&$, BYTES, @memory_pool, @stream)"],
  use: ["cudaMemsetAsync($, 0, BYTES, @stream)"],
  release: "cudaFreeAsync($, @stream)",
};

/** Each has more arguments than the C function of its name. */
const OVERLOADS: readonly Resource[] = [
  FROM_POOL,
  { ...FROM_POOL, type: "void*" },
  { ...FROM_POOL, acquire: ["cudaMallocAsync(&$, BYTES, @memory_pool, 0)"], release: "cudaFreeAsync($, 0)" },
  { ...DEVICE_MEMORY, acquire: ["cudaMallocHost(&$, BYTES, cudaHostAllocDefault)"], release: "cudaFreeHost($)" },
];

export const overload: Shape = {
  name: "overload",
  inC: "never",
  inConstructor: "never",
  step({ body, seed }) {
    const resource = body.random.pick(OVERLOADS);
    if (body.random.chance(0.3) || body.cleansUpCentrally) {
      acquireAndUse(body, resource);
      return;
    }
    // With no release to copy, a fix has to work out the arguments.
    const [name, kept] = [body.freshName("block"), `kept_${seed}`];
    body.preamble.push(`${resource.type} ${kept};`, "");
    body.write(`${resource.type} ${name} = ${body.style.null};`);
    body.check("CUDA", body.fill(body.random.pick(resource.acquire), name));
    body.check("CUDA", body.fill(body.random.pick(resource.use), name));
    body.write(`${kept} = ${name};`);
  },
};

export const nodiscardRelease: Shape = {
  name: "nodiscard_release",
  step({ body, seed }) {
    const resource = body.random.pick(RESOURCES.filter(({ api }) => api === "CUDA"));
    // GCC does not let a cast to void silence its own attribute.
    const own = "__attribute__((warn_unused_result))";
    const attribute = body.style.isC ? own : body.random.pick(["[[nodiscard]]", "[[nodiscard]]", own]);
    const parameter = resource.type.endsWith("*") ? "void*" : resource.type;
    const isInMacro = body.random.chance(0.3);
    const [helper, report] = [`${body.random.pick(["free", "release", "destroy"])}_handle${seed}`, `report_${seed}`];
    body.preamble.push(
      ...(isInMacro ? [`#define MUST_USE_${seed} ${attribute}`] : []),
      `${isInMacro ? `MUST_USE_${seed}` : attribute} static inline cudaError_t ${helper}(${parameter} handle) {`,
      `return ${body.fill(resource.release, "handle")};`,
      "}",
      "",
      `static inline void ${report}(cudaError_t code) {`,
      'if (code != cudaSuccess) fputs("not released\\n", stderr);',
      "}",
      "",
    );
    acquireAndUse(body, { ...resource, release: `${helper}($)`, uncheckedRelease: `${report}(${helper}($))` });
  },
};

/** The variable holds garbage until its allocation succeeds. */
export const failedAllocation: Shape = {
  name: "failed_allocation",
  handlings: ["throw", "return", "manual"],
  inConstructor: "mostly",
  step({ body }) {
    const resource = body.random.pick(RESOURCES.filter(({ nullSafe }) => nullSafe));
    const name = body.freshName("spare", body.isConstructor);
    const allocate = (): string[] =>
      body.collect(() => body.check(resource.api, body.fill(body.random.pick(resource.acquire), name)));
    const clear = `${name} = ${body.nullOf(resource)};`;
    body.declare(`${resource.type} ${name};`, body.isConstructor);
    body.write(
      ...body.random.pick([
        () => [body.fill("if (@wide) {"), ...allocate(), "} else {", clear, "}"],
        () => [body.fill("if (!@wide) {"), clear, "} else {", ...allocate(), "}"],
        // What it holds then is a handle that was released.
        () => [...allocate(), releaseOf(body, resource, name, false), ...allocate()],
      ])(),
    );
    body.owe({ variable: { name, resource }, pay: () => [releaseOf(body, resource, name, false)] });
    acquireAndUse(body);
  },
};

/** The library keeps the pointer for good, or until it is told to let go. */
export const keptByCallee: Shape = {
  name: "kept_by_callee",
  needsReview: true,
  step({ body }) {
    const name = declarePointer(body, "shared");
    body.check("CUDA", `cudaMalloc(&${name}, BYTES)`);
    body.write(`library_register(${body.random.pick([name, name, `(char*)${name}`, `TRACED(${name})`])});`);
    const debt: Debt = { pay: () => [`library_unregister(${name});`, `cudaFree(${name});`] };
    const isForGood = body.random.chance(0.3);
    if (!isForGood) body.owe(debt);
    work(body);
    if (!isForGood) payHere(body, debt, () => body.write(...debt.pay(false)));
  },
};
