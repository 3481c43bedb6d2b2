import type { Acquisition, Library, ResourceKind } from "../types";
import { handleSetting, IN_CONTEXT, names, object, out, release, storing } from "./rows";

const STATUS = { type: "cusparseStatus_t", success: "CUSPARSE_STATUS_SUCCESS" } as const;

/** A descriptor of the generic API: each format has a mutable and a constant form, and one call destroys both. */
function descriptor(noun: string, name: string, formats: string): ResourceKind {
  const constant = `cusparseConst${name}Descr_t`;
  const create = names(formats).flatMap((format): Acquisition[] => [
    ...out(`cusparseCreate${format}`),
    ...out(`cusparseCreateConst${format}`, { handle: { type: constant, representation: "opaque" } }),
  ]);
  return object(
    `cuSPARSE ${noun}`,
    `cusparse${name}Descr_t`,
    create,
    release(`cusparseDestroy${name}`, { type: constant }),
  );
}

function info(name: string, details: { undeclared?: boolean } = {}): ResourceKind {
  const routine = name.toLowerCase();
  return object(
    `cuSPARSE ${routine} info`,
    `${routine}Info_t`,
    out(`cusparseCreate${name}Info`, details),
    release(`cusparseDestroy${name}Info`, details),
  );
}

export const CUSPARSE: Library = {
  name: "cuSPARSE",
  functions: /^cusparse(?!Lt)[A-Z]\w*$/,
  prefix: "cusparse",
  headers: ["cusparse.h"],
  status: STATUS,
  resources: [
    object("cuSPARSE handle", "cusparseHandle_t", "cusparseCreate", "cusparseDestroy", IN_CONTEXT),
    object("cuSPARSE matrix descriptor", "cusparseMatDescr_t", "cusparseCreateMatDescr", "cusparseDestroyMatDescr"),
    descriptor("sparse vector", "SpVec", "SpVec"),
    descriptor("dense vector", "DnVec", "DnVec"),
    descriptor("sparse matrix", "SpMat", "Csr Csc Bsr Coo BlockedEll SlicedEll"),
    descriptor("dense matrix", "DnMat", "DnMat"),
    ...names("SpSV SpSM SpGEMM").map((name) =>
      object(
        `cuSPARSE ${name} descriptor`,
        `cusparse${name}Descr_t`,
        `cusparse${name}_createDescr`,
        `cusparse${name}_destroyDescr`,
      ),
    ),
    object(
      "cuSPARSE SpMMOp plan",
      "cusparseSpMMOpPlan_t",
      out("cusparseSpMMOp_createPlan", { argument: 1 }),
      "cusparseSpMMOp_destroyPlan",
    ),
    object(
      "cuSPARSE SpMVOp descriptor",
      "cusparseSpMVOpDescr_t",
      out("cusparseSpMVOp_createDescr", { argument: 1 }),
      "cusparseSpMVOp_destroyDescr",
    ),
    object(
      "cuSPARSE SpMVOp plan",
      "cusparseSpMVOpPlan_t",
      out("cusparseSpMVOp_createPlan", { argument: 2 }),
      "cusparseSpMVOp_destroyPlan",
    ),
    object("cuSPARSE colour info", "cusparseColorInfo_t", "cusparseCreateColorInfo", "cusparseDestroyColorInfo"),
    ...names("Csric02 Bsric02 Csrilu02 Bsrilu02 Bsrsv2 Bsrsm2 Csru2csr Prune").map((name) => info(name)),
    // Removed in CUDA 12.
    ...names("Csrsv2 Csrsm2 Csrgemm2").map((name) => info(name, { undeclared: true })),
  ],
  states: [
    handleSetting("cusparse-stream", "the cuSPARSE handle's stream", "cusparseGetStream", "cusparseSetStream"),
    handleSetting(
      "cusparse-pointer-mode",
      "the cuSPARSE handle's pointer mode",
      "cusparseGetPointerMode",
      "cusparseSetPointerMode",
    ),
  ],
  calls: [
    storing(
      "cusparseSetStream cusparseSpVecSetValues cusparseDnVecSetValues cusparseSpMatSetValues cusparseDnMatSetValues",
      1,
    ),
    storing("cusparseCsrSetPointers cusparseCscSetPointers cusparseCooSetPointers", 1, 2, 3),
  ],
};

/** cuSPARSELt's objects are structs of the caller's, which its calls take by address. */
function initialised(noun: string, type: string, create: readonly Acquisition[], destroy: string): ResourceKind {
  return object(`cuSPARSELt ${noun}`, type, create, release(destroy, { byAddress: true }), {
    representation: "struct",
    ...IN_CONTEXT,
  });
}

export const CUSPARSE_LT: Library = {
  name: "cuSPARSELt",
  functions: /^cusparseLt[A-Z]\w*$/,
  prefix: "cusparseLt",
  headers: ["cusparseLt.h"],
  status: STATUS,
  resources: [
    initialised("handle", "cusparseLtHandle_t", out("cusparseLtInit"), "cusparseLtDestroy"),
    initialised(
      "matrix descriptor",
      "cusparseLtMatDescriptor_t",
      out("cusparseLtDenseDescriptorInit cusparseLtStructuredDescriptorInit", { argument: 1 }),
      "cusparseLtMatDescriptorDestroy",
    ),
    initialised(
      "plan",
      "cusparseLtMatmulPlan_t",
      out("cusparseLtMatmulPlanInit", { argument: 1 }),
      "cusparseLtMatmulPlanDestroy",
    ),
  ],
};
