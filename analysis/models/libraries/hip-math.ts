/** The libraries that follow NVIDIA's call for call, and run on the GPUs of both vendors. */
import type { Library, ResourceKind } from "../types";
import { calls, handleSetting, IN_CONTEXT, names, object, out, release, storing } from "./rows";

const BLAS_STATUS = { type: "hipblasStatus_t", success: "HIPBLAS_STATUS_SUCCESS" } as const;

export const HIPBLAS: Library = {
  name: "hipBLAS",
  isRocm: true,
  functions: /^hipblas(?!Lt|(?:Double)?Complex$|Half$|Bfloat16$|Stride$)[A-Z]\w*$/,
  prefix: "hipblas",
  headers: ["hipblas/hipblas.h", "hipblas.h"],
  status: BLAS_STATUS,
  resources: [object("hipBLAS handle", "hipblasHandle_t", "hipblasCreate", "hipblasDestroy", IN_CONTEXT)],
  states: [
    handleSetting("hipblas-stream", "the hipBLAS handle's stream", "hipblasGetStream", "hipblasSetStream"),
    handleSetting(
      "hipblas-pointer-mode",
      "the hipBLAS handle's pointer mode",
      "hipblasGetPointerMode",
      "hipblasSetPointerMode",
    ),
    handleSetting("hipblas-math-mode", "the hipBLAS handle's math mode", "hipblasGetMathMode", "hipblasSetMathMode"),
  ],
  calls: [
    storing("hipblasSetStream hipblasSetWorkspace", 1),
    calls("hipblasStatusToString", { describesStatus: true }),
  ],
};

export const HIPBLAS_LT: Library = {
  name: "hipBLASLt",
  isRocm: true,
  functions: /^hipblasLt[A-Z]\w*$/,
  prefix: "hipblasLt",
  headers: ["hipblaslt/hipblaslt.h"],
  status: BLAS_STATUS,
  resources: [
    object("hipBLASLt handle", "hipblasLtHandle_t", "hipblasLtCreate", "hipblasLtDestroy", IN_CONTEXT),
    ...Object.entries({
      MatrixLayout: "matrix layout",
      MatmulDesc: "matmul descriptor",
      MatmulPreference: "matmul preference",
      MatrixTransformDesc: "transform descriptor",
    }).map(([name, noun]) =>
      object(`hipBLASLt ${noun}`, `hipblasLt${name}_t`, `hipblasLt${name}Create`, `hipblasLt${name}Destroy`),
    ),
  ],
};

/** The constant forms came with ROCm 6. */
function descriptor(noun: string, name: string, formats: string): ResourceKind {
  const handle = { type: `hipsparseConst${name}Descr_t`, representation: "opaque" } as const;
  const create = names(formats).flatMap((format) => [
    ...out(`hipsparseCreate${format}`),
    ...out(`hipsparseCreateConst${format}`, { handle, undeclared: true }),
  ]);
  return object(`hipSPARSE ${noun}`, `hipsparse${name}Descr_t`, create, release(`hipsparseDestroy${name}`));
}

function sparseObject(noun: string, name: string, type = `hipsparse${name}_t`): ResourceKind {
  return object(`hipSPARSE ${noun}`, type, `hipsparseCreate${name}`, `hipsparseDestroy${name}`);
}

export const HIPSPARSE: Library = {
  name: "hipSPARSE",
  isRocm: true,
  functions: /^hipsparse(?!Lt)[A-Z]\w*$/,
  prefix: "hipsparse",
  headers: ["hipsparse/hipsparse.h"],
  status: { type: "hipsparseStatus_t", success: "HIPSPARSE_STATUS_SUCCESS" },
  resources: [
    object("hipSPARSE handle", "hipsparseHandle_t", "hipsparseCreate", "hipsparseDestroy", IN_CONTEXT),
    sparseObject("matrix descriptor", "MatDescr"),
    sparseObject("hybrid matrix", "HybMat"),
    sparseObject("colour info", "ColorInfo"),
    descriptor("sparse vector", "SpVec", "SpVec"),
    descriptor("dense vector", "DnVec", "DnVec"),
    descriptor("sparse matrix", "SpMat", "Csr Csc Coo CooAoS BlockedEll"),
    descriptor("dense matrix", "DnMat", "DnMat"),
    ...names("SpSV SpSM SpGEMM").map((name) =>
      object(
        `hipSPARSE ${name} descriptor`,
        `hipsparse${name}Descr_t`,
        `hipsparse${name}_createDescr`,
        `hipsparse${name}_destroyDescr`,
      ),
    ),
    ...names("Csric02 Bsric02 Csrilu02 Bsrilu02 Bsrsv2 Bsrsm2 Csrsv2 Csrsm2 Csrgemm2 Csru2csr Prune").map((name) =>
      sparseObject(`${name.toLowerCase()} info`, `${name}Info`, `${name.toLowerCase()}Info_t`),
    ),
  ],
  states: [
    handleSetting("hipsparse-stream", "the hipSPARSE handle's stream", "hipsparseGetStream", "hipsparseSetStream"),
    handleSetting(
      "hipsparse-pointer-mode",
      "the hipSPARSE handle's pointer mode",
      "hipsparseGetPointerMode",
      "hipsparseSetPointerMode",
    ),
  ],
  calls: [storing("hipsparseSetStream", 1)],
};

export const HIPFFT: Library = {
  name: "hipFFT",
  isRocm: true,
  functions: /^hipfft(?!(?:Double)?(?:Complex|Real)$)[A-Z]\w*$/,
  prefix: "hipfft",
  headers: ["hipfft/hipfft.h", "hipfft/hipfftXt.h", "hipfft.h"],
  status: { type: "hipfftResult", success: "HIPFFT_SUCCESS" },
  resources: [
    // A pointer on AMD's platform and a number on NVIDIA's.
    object(
      "hipFFT plan",
      "hipfftHandle",
      "hipfftCreate hipfftPlan1d hipfftPlan2d hipfftPlan3d hipfftPlanMany",
      "hipfftDestroy",
      { representation: "integer", ...IN_CONTEXT },
    ),
    object(
      "hipFFT multi-GPU memory",
      "hipLibXtDesc*",
      out("hipfftXtMalloc", { argument: 1 }),
      "hipfftXtFree",
      IN_CONTEXT,
    ),
  ],
  calls: [storing("hipfftSetStream hipfftSetWorkArea", 1)],
};

/** The calls with `Dn` are other names for those without. */
function solverObject(noun: string, type: string, name: string): ResourceKind {
  const create = ["", "Dn"].flatMap((api) =>
    out(`hipsolver${api}Create${name}`, { releasedBy: `hipsolver${api}Destroy${name}` }),
  );
  const destroy = `hipsolverDestroy${name} hipsolverDnDestroy${name}`;
  return object(`hipSOLVER ${noun}`, type, create, destroy, { livesInContext: name === "" });
}

export const HIPSOLVER: Library = {
  name: "hipSOLVER",
  isRocm: true,
  functions: /^hipsolver[A-Z]\w*$/,
  prefix: "hipsolver",
  headers: ["hipsolver/hipsolver.h", "hipsolver.h"],
  status: { type: "hipsolverStatus_t", success: "HIPSOLVER_STATUS_SUCCESS" },
  resources: [
    solverObject("handle", "hipsolverHandle_t", ""),
    solverObject("syevjInfo", "hipsolverSyevjInfo_t", "SyevjInfo"),
    solverObject("gesvdjInfo", "hipsolverGesvdjInfo_t", "GesvdjInfo"),
    object("hipSOLVER parameters", "hipsolverDnParams_t", "hipsolverDnCreateParams", "hipsolverDnDestroyParams"),
    ...names("Sp Rf").map((api) =>
      object(
        `hipSOLVER${api} handle`,
        `hipsolver${api}Handle_t`,
        `hipsolver${api}Create`,
        `hipsolver${api}Destroy`,
        IN_CONTEXT,
      ),
    ),
  ],
  states: [
    handleSetting(
      "hipsolver-stream",
      "the hipSOLVER handle's stream",
      "hipsolverGetStream hipsolverDnGetStream",
      "hipsolverSetStream hipsolverDnSetStream",
    ),
  ],
  calls: [storing("hipsolverSetStream hipsolverDnSetStream hipsolverSpSetStream", 1)],
};

export const HIPRAND: Library = {
  name: "hipRAND",
  isRocm: true,
  functions: /^hiprand[A-Z]\w*$/,
  prefix: "hiprand",
  headers: ["hiprand/hiprand.h"],
  status: { type: "hiprandStatus_t", success: "HIPRAND_STATUS_SUCCESS" },
  resources: [
    object(
      "hipRAND generator",
      "hiprandGenerator_t",
      "hiprandCreateGenerator hiprandCreateGeneratorHost",
      "hiprandDestroyGenerator",
      IN_CONTEXT,
    ),
    object(
      "hipRAND distribution",
      "hiprandDiscreteDistribution_t",
      out("hiprandCreatePoissonDistribution", { argument: 1 }),
      "hiprandDestroyDistribution",
      IN_CONTEXT,
    ),
  ],
  calls: [storing("hiprandSetStream", 1)],
};
