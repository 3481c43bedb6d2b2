/** The generated programs must get the same verdicts and repairs in HIP's names, and through a renaming header. */
import { describe, expect, test, vi } from "vitest";
import { MemoryProject, type Sources } from "../support/in-memory";
import { generateProgram } from "./generate/cases";
import { JUDGED_RULES } from "./judge";

vi.setConfig({ testTimeout: 300_000 });

const SEEDS = Number(process.env.RESPELLED_SEEDS ?? 40);

/** Calls that are known to take a null handle only with CUDA, so that a fix for HIP rightly differs. */
const NULL_SAFE_ONLY_WITH_CUDA = /cudaDestroyTextureObject/;
/** HIP has one name for the driver's memory and the runtime's. */
const DRIVER_MEMORY = /cuMemAlloc/;

/** No member becomes an owner behind a renaming header. */
const OWNERS = /^Make /;

const NAME = /\b(?:cuda|cublas)[A-Z]\w*|\bCUBLAS_STATUS_SUCCESS\b/g;
const IRREGULAR: Readonly<Record<string, string>> = { cudaFreeHost: "hipHostFree", cudaHostAlloc: "hipHostMalloc" };

function inHip(name: string): string {
  return IRREGULAR[name] ?? name.replace(/^cuda|^cu/, "hip").replace(/^CU/, "HIP");
}

function renamed(name: string): string {
  return name.replace(/^cuda|^cu/, "gpu").replace(/^CU/, "GPU");
}

function respelled(files: Sources, spell: (name: string) => string): Sources {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replace(NAME, spell)]));
}

function renamingHeader(files: Sources): string {
  const names = [...new Set(Object.values(files).flatMap((text) => text.match(NAME) ?? []))];
  const arm = (spell: (name: string) => string): string[] =>
    names.map((name) => `#define ${renamed(name)} ${spell(name)}`);
  return ["#pragma once", "#ifdef USE_ROCM", ...arm(inHip), "#else", ...arm(String), "#endif", ""].join("\n");
}

const PLAIN_LAMBDA = /auto(\w+)=\[\]\([\w*]+\)\{(\w+)\(\w+\);\};/g;
const PLAIN_STRUCT = /namespace\{struct(\w+)\{[^{}]*\{(\w+)\(\w+\);\}\};\}\/\/namespace/g;
const GUARD = /std::unique_ptr<[^;,]*,(?:decltype\(&?)?(\w+)\)?>(\w+)(?:\((\w+)(?:,\w+)?\))?;/g;

/** Only CUDA's own release can be a deleter as it is, so a guard is compared by what it holds and calls. */
function withPlainGuards(code: string): string {
  const deleters = [...code.matchAll(PLAIN_LAMBDA), ...code.matchAll(PLAIN_STRUCT)];
  const releaseOf = (deleter: string): string => deleters.find(([, name]) => name === deleter)?.[2] ?? deleter;
  return code
    .replace(PLAIN_LAMBDA, "")
    .replace(PLAIN_STRUCT, "")
    .replace(
      GUARD,
      (_, deleter: string, name: string, handle: string | undefined) =>
        `${name}(${handle ?? "nullptr"},${releaseOf(deleter)});`,
    );
}

/** HIP's status must be cast away, and a deleter is named after its library and takes up names. The layout follows the length of names. */
function essence(text = ""): string {
  return withPlainGuards(text.replaceAll("(void)", "").replace(/\s+/g, ""))
    .replace(/(?:cuda|hip|gpu|cu)(?:blas)?_?(?=status|deleter)/gi, "")
    .replace(/(?:cu|hip)(?=blas)/gi, "")
    .replace(/(?<=deleter)\d+/gi, "")
    .replaceAll("element", "handle");
}

async function outcomeOf(files: Sources): Promise<{ verdicts: string[]; fixed: Sources }> {
  const project = await MemoryProject.open(files);
  const verdicts = project.findings().map(({ path, line, rule, severity }) => `${path}:${line} ${rule} ${severity}`);
  return { verdicts, fixed: project.fixed(true, JUDGED_RULES, OWNERS) };
}

describe("a respelled program", async () => {
  const { files, cases } = generateProgram(1, SEEDS);
  const original = await outcomeOf(files);

  test.each<[string, typeof inHip, Sources, RegExp[]]>([
    ["as HIP", inHip, {}, [NULL_SAFE_ONLY_WITH_CUDA, DRIVER_MEMORY]],
    ["through a renaming header", renamed, { "layer.h": renamingHeader(files) }, []],
  ])("%s has the same verdicts and repairs", async (_, spell, header, exceptions) => {
    const sources: Sources = { ...respelled(files, spell), ...header };
    const include = "layer.h" in header ? '#include "layer.h"' : "#pragma once";
    const { verdicts, fixed } = await outcomeOf({
      ...sources,
      "checks.h": sources["checks.h"]?.replace("#pragma once", include) ?? "",
    });
    expect(verdicts).toEqual(original.verdicts);
    const expected = respelled(original.fixed, spell);
    const compared = cases.filter(({ path }) => !exceptions.some((pattern) => pattern.test(files[path] ?? "")));
    expect(compared.filter(({ path }) => original.fixed[path] !== files[path]).length).toBeGreaterThan(SEEDS / 8);
    for (const { path } of compared)
      if (essence(fixed[path]) !== essence(expected[path])) expect.soft(fixed[path], path).toBe(expected[path]);
  });
});
