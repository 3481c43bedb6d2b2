import type { Case, Program } from "../program";
import { Body } from "./body";
import { CHECKS_HEADER } from "./checks";
import { Random } from "./random";
import { acquire, release, work, writeSteps } from "./steps";
import { chooseStyle, layOut, spell, type Handling } from "./style";

export const C_HANDLINGS: readonly Handling[] = ["return", "goto", "goto", "manual", "manual", "die"];
export const CPP_HANDLINGS: readonly Handling[] = [
  "throw",
  "throw",
  "throw",
  "twice",
  "return",
  "goto",
  "manual",
  "catch",
  "die",
];
export const CONSTRUCTOR_HANDLINGS: readonly Handling[] = [
  "throw",
  "throw",
  "throw",
  "twice",
  "manual",
  "catch",
  "die",
];

export interface Written {
  readonly lines: readonly string[];
  readonly driver: string;
}

/** The cases of consecutive seeds. A case depends on its seed alone, which is in its name. */
export function generateProgram(firstSeed: number, count: number): Program {
  const files: Record<string, string> = { "checks.h": CHECKS_HEADER };
  const cases: Case[] = [];
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const random = new Random(seed);
    const isC = random.chance(0.25);
    const isConstructor = !isC && random.chance(0.3);
    const style = chooseStyle(random, isC, isC ? C_HANDLINGS : isConstructor ? CONSTRUCTOR_HANDLINGS : CPP_HANDLINGS);
    const body = new Body(random, style, isConstructor);
    const { lines, driver } = isConstructor ? writeClass(body, seed) : writeFunction(body, seed);
    const includes = [...body.includes].flatMap((header) => [`#include ${header}`, ""]);
    const path = `case_${seed}.${isC ? "c" : "cpp"}`;
    files[path] = layOut([...includes, '#include "checks.h"', "", ...lines], style);
    cases.push({ path, driver });
  }
  return { files, cases };
}

/** The body's statements so far, inside the try block if its style has one. */
function wrapInTry(body: Body): void {
  if (body.style.handling !== "catch") return;
  const statements = body.lines.splice(0);
  if (statements.at(-1) === "") statements.pop();
  body.write("try {", ...statements, "} catch (...) {", ...body.payments(body.centralDebts, true), "throw;", "}");
}

export function writeFunction(body: Body, seed: number | string, steps = writeSteps): Written {
  const { random, style } = body;
  const name = spell(`${random.pick(["run_batch", "prepare_inputs", "warm_up", "upload_tiles"])}_${seed}`, style);
  const canReturnHandle = body.throws || style.handling === "die";
  const handOver = random.pick(["none", "none", "none", "out", canReturnHandle ? "return" : "out"]);
  if (handOver !== "none") body.handedOver = acquire(body);
  const product = body.handedOver?.variable;
  if (handOver === "return" && product) body.earlyResult = body.nullOf(product.resource);
  steps(body);
  if (random.chance(0.6)) work(body);
  wrapInTry(body);

  if (style.handling === "goto") {
    if (product) body.write(`*out = ${product.name};`, `${product.name} = ${body.nullOf(product.resource)};`);
    const jumps = body.lines.some((line) => line.includes("cleanup"));
    body.hoisted.unshift("int result = 0;");
    body.write(...(jumps ? ["cleanup:"] : []), ...body.payments(body.centralDebts, true), "return result;");
  } else {
    for (const debt of body.debts.toReversed())
      if (debt !== body.handedOver && !body.slips()) release(body, debt, false);
    if (handOver === "out" && product) body.write(`*out = ${product.name};`);
    if (!product && random.chance(0.08)) body.write("cudaDeviceReset();");
    body.write(`return ${handOver === "return" && product ? product.name : "0"};`);
  }

  const { declarations, arguments: passed } = body.signature();
  const type = product?.resource.type ?? "int";
  if (handOver === "out") {
    declarations.push(`${type}* out`);
    passed.push("&product");
  }
  const parameters = declarations.join(", ") || (style.isC ? "void" : "");
  const call = `${name}(${passed.join(", ")})`;
  const take = "fake_take((unsigned long long)product);";
  return {
    lines: [`${handOver === "return" ? type : "int"} ${name}(${parameters}) {`, ...body.hoisted, ...body.lines, "}"],
    driver:
      handOver === "out"
        ? `${type} product = 0; int result = ${call}; ${take} return result;`
        : handOver === "return"
          ? `${type} product = ${call}; ${take} return product != 0;`
          : `return ${call};`,
  };
}

export function writeClass(body: Body, seed: number, steps = writeSteps): Written {
  const name = `${body.random.pick(["Workspace", "Channel", "Pipeline"])}${seed}`;
  steps(body);
  work(body);
  wrapInTry(body);
  const { declarations, arguments: passed } = body.signature();
  const signature = `${name}(${declarations.join(", ")})`;
  const explicit = declarations.length === 1 ? "explicit " : "";
  const construction = [...body.hoisted, ...body.lines, "}"];
  const destruction = [...body.payments(body.debts, false), "}"];
  const isInline = body.random.chance(0.5);
  const methods = isInline
    ? [`${explicit}${signature} {`, ...construction, "", `~${name}() {`, ...destruction, ""]
    : [`${explicit}${signature};`, `~${name}();`];
  const noCopies = [`${name}(const ${name}&) = delete;`, `${name}& operator=(const ${name}&) = delete;`];
  const definitions = ["", `${name}::${signature} {`, ...construction, "", `${name}::~${name}() {`, ...destruction];
  return {
    lines: [
      ...[`class ${name} {`, "public:", ...methods, ...noCopies, "", "private:", ...body.members, "};"],
      ...(isInline ? [] : definitions),
    ],
    driver: `${name} object{${passed.join(", ")}}; return 0;`,
  };
}
