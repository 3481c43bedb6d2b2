import type { Body, Debt, Variable } from "./body";
import { RESOURCES, type Resource } from "./resources";

const COMMENTS = ["// The kernels expect zeroed memory.", "// Wait for the previous batch.", "/* Keep this order. */"];
const EXIT_CONDITIONS = ["@preview", "@preview", "@count == 0", "@count > 2", "!@wide"];
/** Longer than the largest count that the driver passes. */
const ARRAY_LENGTH = 4;

export function releaseOf(body: Body, resource: Resource, handle: string, maybe: boolean): string {
  const call = `${body.fill(resource.uncheckedRelease ?? resource.release, handle)};`;
  return maybe && !resource.nullSafe ? `if (${handle}) ${call}` : call;
}

/** Writes the statements of `write` in a block, if the variable has a condition. */
function under(body: Body, { condition }: Variable, write: () => void): void {
  if (condition !== undefined) body.write(`if (${condition}) {`);
  write();
  if (condition !== undefined) body.write("}");
}

export function acquire(
  body: Body,
  options: { isMember?: boolean; condition?: string; resource?: Resource } = {},
): Debt {
  const { isMember = false, condition } = options;
  const resource = options.resource ?? body.random.pick(RESOURCES);
  const name = body.freshName(body.random.pick(resource.names), isMember);
  const variable = { name, resource, condition };
  const isInitialised = condition !== undefined || body.cleansUpCentrally || body.random.chance(0.6);
  body.declare(`${resource.type} ${name}${isInitialised ? ` = ${body.nullOf(resource)}` : ""};`, isMember);
  under(body, variable, () => body.check(resource.api, body.fill(body.random.pick(resource.acquire), name)));
  const debt: Debt = { variable, pay: (maybe) => [releaseOf(body, resource, name, maybe || condition !== undefined)] };
  body.owe(debt);
  return debt;
}

/** Pays a debt on the main path. `staysInScope` means that central clean-up may yet see the variable. */
export function release(body: Body, debt: Debt, staysInScope: boolean): void {
  body.settle(debt);
  const { variable } = debt;
  if (variable === undefined) {
    body.write(...debt.pay(false));
    return;
  }
  const { resource, name, condition } = variable;
  under(body, { ...variable, condition: condition && body.random.pick([condition, name]) }, () => {
    body.undo(
      resource.api,
      body.fill(resource.release, name),
      body.fill(resource.uncheckedRelease ?? resource.release, name),
    );
    if (staysInScope && body.cleansUpCentrally) body.write(`${name} = ${body.nullOf(resource)};`);
  });
}

export function use(body: Body, variable: Variable): void {
  const { resource, name } = variable;
  under(body, variable, () => body.check(resource.api, body.fill(body.random.pick(resource.use), name)));
}

export function work(body: Body): void {
  if (body.random.chance(0.15)) body.write(body.random.pick(COMMENTS));
  const variables = body.debts.flatMap(({ variable }) => variable ?? []);
  if (variables.length > 0 && body.random.chance(0.75)) use(body, body.random.pick(variables));
  else body.check("CUDA", body.fill(body.random.pick(["cudaDeviceSynchronize()", "cudaStreamSynchronize(@stream)"])));
}

function acquireOne(body: Body): void {
  acquire(body, { isMember: body.isConstructor });
}

function acquireConditionally(body: Body): void {
  acquire(body, { isMember: body.isConstructor, condition: body.fill("@wide") });
}

function leaveEarly(body: Body): void {
  // Each condition once, or the second exit would be dead code, which no run can judge.
  const unused = EXIT_CONDITIONS.filter((condition) => !body.exitConditions.has(condition));
  const condition = body.random.pick(unused.length > 0 ? unused : EXIT_CONDITIONS);
  body.exitConditions.add(condition);
  body.leaveIf(body.fill(condition));
}

function releaseEarly(body: Body): void {
  const single = body.debts.filter((debt) => debt.variable !== undefined && debt !== body.handedOver);
  if (single.length > 0 && !body.isConstructor) release(body, body.random.pick(single), true);
}

function acquireInEachRound(body: Body): void {
  body.write(body.fill("for (int i = 0; i < @count; ++i) {"));
  const debt = acquire(body);
  work(body);
  if (body.random.chance(0.3)) {
    // A hoisted variable has to be reset as well, or central clean-up would release it again.
    const { variable } = debt;
    const reset = body.cleansUpCentrally && variable ? [`${variable.name} = ${body.nullOf(variable.resource)};`] : [];
    const payment = body.slips() ? [] : [...debt.pay(false), ...reset];
    body.when(body.fill("@preview"), [...payment, body.random.pick(["continue;", "break;"])]);
    work(body);
  }
  release(body, debt, true);
  body.write("}");
}

function fillVector(body: Body): void {
  const resource = body.random.pick(RESOURCES);
  const vector = body.freshName("pool", body.isConstructor);
  body.includes.add("<vector>");
  body.declare(`std::vector<${resource.type}> ${vector};`, body.isConstructor);
  body.owe({ pay: () => [`for (${resource.type} each : ${vector}) {`, releaseOf(body, resource, "each", false), "}"] });
  body.write(body.fill("for (int i = 0; i < @count; ++i) {"), `${resource.type} item = ${body.nullOf(resource)};`);
  body.check(resource.api, body.fill(body.random.pick(resource.acquire), "item"));
  body.write(`${vector}.push_back(item);`);
  if (body.random.chance(0.5)) use(body, { name: "item", resource });
  body.write("}");
}

function fillArray(body: Body): void {
  const resource = body.random.pick(RESOURCES);
  const array = body.freshName("slots", body.isConstructor);
  body.declare(`${resource.type} ${array}[${ARRAY_LENGTH}] = {${body.style.isC ? "0" : ""}};`, body.isConstructor);
  body.owe({
    pay: () => [`for (int k = 0; k < ${ARRAY_LENGTH}; ++k) {`, releaseOf(body, resource, `${array}[k]`, true), "}"],
  });
  body.write(body.fill(`for (int i = 0; i < ${body.random.pick(["@count", String(ARRAY_LENGTH)])}; ++i) {`));
  body.check(resource.api, body.fill(body.random.pick(resource.acquire), `${array}[i]`));
  body.write("}");
}

export function fillContainer(body: Body): void {
  if (body.style.isC || body.random.chance(0.3)) fillArray(body);
  else fillVector(body);
}

/** Writes `inside` while a state is changed. Central clean-up does not know of it: hand-written tests do. */
function whileChanged(body: Body, undo: string, inside: () => void): void {
  const debt: Debt = { pay: () => [`${undo};`] };
  body.debts.push(debt);
  inside();
  body.settle(debt);
}

export function switchDevice(body: Body, inside = (): void => work(body)): void {
  const saved = body.freshName("previous_device");
  body.declare(`int ${saved} = 0;`);
  body.check("CUDA", `cudaGetDevice(&${saved})`);
  body.check("CUDA", body.fill("cudaSetDevice(@device)"));
  whileChanged(body, `cudaSetDevice(${saved})`, inside);
  body.undo("CUDA", `cudaSetDevice(${saved})`);
}

function relaxCaptureMode(body: Body): void {
  const mode = body.freshName("mode");
  const exchange = `cudaThreadExchangeStreamCaptureMode(&${mode})`;
  body.declare(`cudaStreamCaptureMode ${mode} = cudaStreamCaptureModeRelaxed;`);
  body.check("CUDA", exchange);
  whileChanged(body, exchange, () => acquireOne(body));
  body.undo("CUDA", exchange);
}

function capture(body: Body): void {
  const graph = body.freshName("graph");
  body.declare(`cudaGraph_t ${graph} = ${body.style.null};`);
  body.check("CUDA", body.fill("cudaStreamBeginCapture(@stream, cudaStreamCaptureModeThreadLocal)"));
  whileChanged(body, body.fill("cudaStreamEndCapture(@stream, $null)"), () =>
    body.check("CUDA", body.fill("cudaMemsetAsync(@target, 0, BYTES, @stream)")),
  );
  body.check("CUDA", body.fill(`cudaStreamEndCapture(@stream, &${graph})`));
  body.undo("CUDA", `cudaGraphDestroy(${graph})`);
}

function changeState(body: Body): void {
  body.random.pick([switchDevice, switchDevice, relaxCaptureMode, capture])(body);
}

/** A step is listed as often as it should be picked. */
const STEPS = [
  ...[acquireOne, acquireOne, acquireOne, acquireConditionally],
  ...[work, work, work, leaveEarly, leaveEarly, releaseEarly],
  ...[acquireInEachRound, fillContainer, changeState],
];

export function writeSteps(body: Body): void {
  acquireOne(body);
  for (let remaining = body.random.between(1, 5); remaining > 0; remaining--) {
    body.random.pick(STEPS)(body);
    if (body.random.chance(0.25) && body.lines.at(-1) !== "") body.write("");
  }
}
