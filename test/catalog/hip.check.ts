/** Holds the HIP dialect against AMD's headers: read through it, they must agree with the catalog as NVIDIA's do. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { HIP } from "../../analysis/models/dialects/hip";
import { LIBRARIES } from "../../analysis/models/libraries";
import { listedFunction } from "../../analysis/models/lookup";
import { compareWithHeaders, type Exemption } from "./compare";
import { readDeclarations, type Declaration, type Declarations } from "./declarations";
import { EXEMPTIONS } from "./exemptions";

const folder = process.env.HIP_HEADERS ?? "";
const HEADERS = ["hip/hip_runtime_api.h", "hip/hiprtc.h", "hiprand/hiprand.h", "hipsparse/hipsparse.h"];

const HIP_EXEMPTIONS: readonly Exemption[] = [
  { calls: /(?:Bind|Unbind)Texture/, reason: "a binding has no handle" },
  { calls: /Register(?:Api|Activity)Callback|CallConfiguration/, reason: "for profilers and the compiler" },
  { calls: /HybMat|CooAoS/, reason: "cuSPARSE has removed them, so the catalog has no rows to read them as" },
];

/** The types whose names differ in more than the prefix. */
const TYPES: Readonly<Record<string, string>> = {
  "T*": "void*",
  "hipArray*": "hipArray_t",
  "hipGraphicsResource*": "hipGraphicsResource_t",
};
const DRIVER_TYPES: Readonly<Record<string, string>> = {
  hipCtx_t: "CUcontext",
  hipTextureObject_t: "CUtexObject",
  hip_Memcpy2D: "CUDA_MEMCPY2D",
};

function typeInCuda(spelled: string, call: string): string {
  const type = spelled.replace(/^\w+\*/, (start) => TYPES[start] ?? start);
  if (!/^cu[A-Z]/.test(call)) return type.replace(/^\w+/, (name) => HIP.read(name) ?? name);
  // HIP's device pointer is `void*`.
  if (/^cuMem(?:Address|Map|Unmap)/.test(call) && type.startsWith("void*")) return type.replace("void*", "CUdeviceptr");
  return type.replace(
    /^hip_?(\w)(\w+?)(?:_t)?\b/,
    (name, first: string, rest: string) => DRIVER_TYPES[name] ?? `CU${first.toLowerCase()}${rest}`,
  );
}

function inCuda(declarations: Declarations): Declarations {
  const translated = new Map<string, Declaration[]>();
  for (const [spelling, signatures] of declarations) {
    const name = HIP.read(spelling);
    if (name === undefined) continue;
    const own = signatures.map((one) => ({ ...one, parameters: one.parameters.map((type) => typeInCuda(type, name)) }));
    translated.set(name, [...(translated.get(name) ?? []), ...own]);
  }
  return translated;
}

describe.skipIf(folder === "")("HIP's headers", () => {
  const read = (): Declarations =>
    readDeclarations(HEADERS.map((header) => readFileSync(path.join(folder, header), "utf8")));

  test("agree with the rows that they are read as", () => {
    const declarations = inCuda(read());
    const faults = LIBRARIES.flatMap((library) =>
      compareWithHeaders(library, LIBRARIES, declarations, [...EXEMPTIONS, ...HIP_EXEMPTIONS]),
    );
    // HIP has only a part of CUDA, and older releases have no const descriptors.
    expect(faults.filter((fault) => !/is not declared$|not cusparseConst/.test(fault))).toEqual([]);
  });

  test("declare the release that a fix would write", () => {
    const declarations = read();
    const releases = [...declarations.keys()].flatMap((spelling) =>
      (listedFunction(HIP.read(spelling) ?? "")?.acquires ?? []).map(({ kind, call }) =>
        HIP.write(call.releasedBy ?? kind.release[0]?.name ?? "", spelling),
      ),
    );
    expect(releases.filter((name) => !declarations.has(name))).toEqual([]);
  });
});
