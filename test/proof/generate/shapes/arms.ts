/** Code in the arms of `#if`. */
import { Body, type Debt } from "../body";
import { writeFunction } from "../cases";
import { acquire, work } from "../steps";
import { acquireAndUse, declarePointer, payHere, wholeLife, type Draft, type Shape } from "./shape";

/** The macros that tell the configurations apart: one of a platform, one of the standard, and one of a project. */
export const OPTIONS = ["USE_ROCM", "NDEBUG", "WITH_TRACING"];

const DEVICE = { acquire: "cudaMalloc", release: "cudaFree" };
const PINNED = { acquire: "cudaMallocHost", release: "cudaFreeHost" };
const HIP_DEVICE = { acquire: "hipMalloc", release: "hipFree" };
const HIP_PINNED = { acquire: "hipHostMalloc", release: "hipHostFree" };

function directive({ body, option }: Draft): string {
  return body.random.pick([
    `#ifdef ${option}`,
    `#ifndef ${option}`,
    `#if defined(${option})`,
    `#if !defined(${option})`,
  ]);
}

function arms(opening: string, first: readonly string[], second?: readonly string[]): string[] {
  return [opening, ...first, ...(second ? ["#else", ...second] : []), "#endif"];
}

/** Uses what only an arm might use otherwise, so that no configuration has a warning. */
function useOutsideArms(body: Body): void {
  const uses = body.hoisted
    .flatMap((line) => / (\w+)(?: = \w+)?;$/.exec(line)?.[1] ?? [])
    .map((name) => `(void)${name};`);
  body.hoisted.push(...uses.filter((line) => !body.hoisted.includes(line)));
  if (body.style.handling === "goto") body.write("CUDA_GOTO(cudaDeviceSynchronize(), result, cleanup);");
}

/** What a fix declares for the arm's handle is missing for the one after it. */
export const handleInArm: Shape = {
  name: "handle_in_arm",
  hasDirectives: true,
  step(draft) {
    const { body } = draft;
    body.write(...arms(directive(draft), wholeLife(body), body.random.chance(0.3) ? wholeLife(body) : undefined));
    acquireAndUse(body);
    useOutsideArms(body);
  },
};

/** An arm is no scope: what a fix declares in it is still there after it. */
export const checkInArm: Shape = {
  name: "check_in_arm",
  inC: "mostly",
  hasDirectives: true,
  step(draft) {
    const { body } = draft;
    const checks = (): string[] => body.collect(() => work(body));
    acquire(body, { isMember: body.isConstructor });
    if (body.random.chance(0.3)) work(body);
    body.write(...arms(directive(draft), checks(), body.random.chance(0.3) ? checks() : undefined));
    work(body);
    useOutsideArms(body);
  },
};

/** One arm declares and acquires, and a later one under the same condition releases. */
export const declarationInArm: Shape = {
  name: "declaration_in_arm",
  hasDirectives: true,
  handlings: ["throw", "return", "manual"],
  inConstructor: "never",
  step(draft) {
    const { body } = draft;
    const opening = directive(draft);
    body.write(opening);
    const inner = acquire(body);
    body.write("#endif");
    body.settle(inner);
    const debt: Debt = { pay: (maybe) => arms(opening, inner.pay(maybe)) };
    body.owe(debt);
    work(body);
    if (body.random.chance(0.5)) acquireAndUse(body);
    payHere(body, debt, () => body.write(...debt.pay(false)));
    useOutsideArms(body);
  },
};

export const functionInArm: Shape = {
  name: "function_in_arm",
  inConstructor: "never",
  surround(draft, written) {
    const { body, seed } = draft;
    const other = new Body(body.random, body.style, false);
    const { lines, driver } = writeFunction(other, `${seed}_extra`);
    for (const header of other.includes) body.includes.add(header);
    const opening = directive(draft);
    // What the arm includes is missing without it, and so is what a fix adds beside that.
    const header = body.random.pick(body.style.isC ? ["<string.h>"] : ["<memory>", "<cstring>"]);
    const includes = body.random.chance(0.6) ? [`#include ${header}`, ""] : [];
    const [inArm, outside] = [arms(opening, [...includes, ...lines]), written.lines];
    return {
      lines: body.random.chance(0.75) ? [...inArm, "", ...outside] : [...outside, "", ...inArm],
      driver: ["", ...arms(opening, [`if (count % 2) { ${driver} }`]), written.driver].join("\n"),
    };
  },
};

/** Writes a pointer that each arm acquires in its own way, and that both use. Gives its name. */
function acquireByArm(body: Body, opening: string, calls: readonly [string, string]): string {
  const name = declarePointer(body, "block");
  const check = (call: string): string[] => body.collect(() => body.check("CUDA", `${call}(&${name}, BYTES)`));
  body.write(...arms(opening, check(calls[0]), check(calls[1])));
  return name;
}

/** The release suits one arm. In the other it is a fault, which a fix must not move to the first. */
export const releaseSharedByArms: Shape = {
  name: "release_shared_by_arms",
  hasDirectives: true,
  step(draft) {
    const { body } = draft;
    const [first, second] = body.random.pick([
      [DEVICE, PINNED],
      [PINNED, DEVICE],
    ] as const);
    const name = acquireByArm(body, directive(draft), [first.acquire, second.acquire]);
    // It is left to the end, and unchecked, so that nothing else depends on whether it fails.
    const shared = body.random.pick([first, second]).release;
    body.owe({ pay: () => [`${shared}(${name});`] });
    useOutsideArms(body);
  },
};

export const hipArm: Shape = {
  name: "hip_arm",
  hasDirectives: true,
  step({ body }) {
    const [hip, cuda] = [body.random.pick([HIP_DEVICE, HIP_PINNED]), body.random.pick([DEVICE, PINNED])];
    const [opening, first, second] = body.random.pick([
      ["#ifdef USE_ROCM", hip, cuda],
      ["#if !defined(USE_ROCM)", cuda, hip],
    ] as const);
    const name = acquireByArm(body, opening, [first.acquire, second.acquire]);
    const debt: Debt = { pay: () => arms(opening, [`${first.release}(${name});`], [`${second.release}(${name});`]) };
    body.owe(debt);
    body.check("CUDA", `cudaMemset(${name}, 0, BYTES)`);
    const undo = (call: string): string[] => body.collect(() => body.undo("CUDA", `${call}(${name})`));
    payHere(body, debt, () => body.write(...arms(opening, undo(first.release), undo(second.release))));
    useOutsideArms(body);
  },
};
