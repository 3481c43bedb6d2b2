/** Code whose fix is a guard that is dismissed, or that names a type of the project's or of the file's. */
import type { Body } from "../body";
import { writeClass, writeFunction } from "../cases";
import { RESOURCES } from "../resources";
import { acquire, release, switchDevice, work, writeSteps } from "../steps";
import { acquireAndUse, type Draft, type Shape } from "./shape";

/** Enough statements that a try block around them is longer than a guard, with ways out among them. */
function longWork(body: Body): void {
  const { random } = body;
  for (let left = random.between(9, 14); left > 0; left--) {
    if (random.chance(0.15)) {
      body.write(body.fill("for (int i = 0; i < @count; ++i) {"));
      work(body);
      body.write(`if (i == 1) ${random.pick(["break", "continue"])};`, "}");
    } else work(body);
    if (!random.chance(0.1) || body.exitConditions.has("@preview")) continue;
    body.exitConditions.add("@preview");
    body.leaveIf(body.fill("@preview"));
  }
}

function holdForLong({ body }: Draft): void {
  if (body.isConstructor) {
    for (let left = body.random.between(1, 3); left > 0; left--) acquireAndUse(body);
    longWork(body);
  } else switchDevice(body, () => longWork(body));
}

/** A constructor that returns early leaves its members to the destructor, so the guard must not run there. */
export const returningConstructor: Shape = {
  name: "returning_constructor",
  inC: "never",
  handlings: ["throw"],
  inConstructor: "mostly",
  write(draft) {
    const { body, seed } = draft;
    return (body.isConstructor ? writeClass : writeFunction)(body, seed, () => {
      holdForLong(draft);
      if (body.isConstructor) body.when(body.fill("@count == 2"), ["return;"]);
      work(body);
    });
  },
};

export const longRange: Shape = {
  name: "long_range",
  inC: "never",
  handlings: ["throw", "return", "manual"],
  step: holdForLong,
};

function scopeGuardOf({ body, seed }: Draft): string[] {
  const name = `ScopeExit${seed}`;
  body.includes.add("<functional>");
  return body.random.pick([
    [
      ...[`class ${name} {`, "public:", `${name}(std::function<void()> action) : action_(action) {}`],
      ...[`~${name}() { if (action_) action_(); }`, "void disarm() { action_ = nullptr; }"],
      ...["private:", "std::function<void()> action_;", "};", ""],
    ],
    [
      ...["template <class F>", `class ${name} {`, "public:", `explicit ${name}(F action) : action_(action) {}`],
      `${name}(${name}&& other) : action_(other.action_), done_(other.done_) { other.done_ = true; }`,
      ...[`~${name}() { if (!done_) action_(); }`, "void dismiss() { done_ = true; }"],
      ...["private:", "F action_;", "bool done_ = false;", "};", ""],
      ...["template <class F>", `${name}<F> on_exit_${seed}(F action) { return ${name}<F>(action); }`, ""],
    ],
  ]);
}

export const projectScopeGuard: Shape = {
  name: "project_scope_guard",
  inC: "never",
  handlings: ["throw", "return"],
  // In place of a checked release, the guard drops the check.
  needsReview: true,
  step(draft) {
    const { body, seed } = draft;
    const lines = scopeGuardOf(draft);
    body.preamble.push(...(body.random.chance(0.5) ? lines : [`namespace util${seed} {`, ...lines, "}", ""]));
    if (body.random.chance(0.5)) holdForLong(draft);
    else acquireAndUse(body);
  },
};

export const projectDeleter: Shape = {
  name: "project_deleter",
  inC: "never",
  handlings: ["throw", "return"],
  inConstructor: "never",
  step({ body, seed }) {
    const resource = body.random.pick(RESOURCES.filter(({ isInteger }) => !isInteger));
    const isMemory = resource.type.endsWith("*");
    const call = body.fill(resource.uncheckedRelease ?? resource.release, "handle");
    const operator = `void operator()(${isMemory ? "void*" : resource.type} handle) const { ${call}; }`;
    body.preamble.push(`struct Closer${seed} {`, operator, "};", "");
    if (isMemory && body.random.chance(0.5)) {
      body.includes.add("<memory>");
      body.preamble.push(`template <class T> using Owned${seed} = std::unique_ptr<T, Closer${seed}>;`, "");
    }
    acquireAndUse(body, resource);
    work(body);
  },
};

/** An earlier function acquires the same kind, so the two share a deleter that stands above both. */
export const twoFunctions: Shape = {
  name: "two_functions",
  inC: "never",
  handlings: ["throw", "return"],
  inConstructor: "never",
  write({ body, seed }) {
    const { random } = body;
    // The earlier function has no parameters.
    const plain = RESOURCES.filter(({ acquire: calls }) => !calls.join().includes("@"));
    // The guards of the runtime's own handles are short with no such deleter.
    const resource = random.pick(random.chance(0.7) ? plain.filter(({ api }) => api === "CUBLAS") : plain);
    const life = (): void => {
      const debt = acquire(body, { resource });
      body.check("CUDA", "cudaDeviceSynchronize()");
      release(body, debt, false);
    };
    const earlier = ["// Runs once.", `int earlier_${seed}() {`, ...body.collect(life), "return 0;", "}"];
    const { lines, driver } = writeFunction(body, seed, () => {
      life();
      if (random.chance(0.5)) writeSteps(body);
    });
    const above = random.pick([
      earlier,
      [`struct Helper${seed} {`, ...earlier, "};"],
      ["template <class T>", ...earlier.slice(1)],
      [`namespace inner${seed} {`, "", ...earlier, "", "}"],
      [`extern "C" {`, "", ...earlier, "", "}"],
    ]);
    return { lines: [...above, "", ...lines], driver };
  },
};
