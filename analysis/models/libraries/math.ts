import type { Library, ResourceKind } from "../types";
import { handleSetting, IN_CONTEXT, names, object, out, storing } from "./rows";

function solverInfo(api: string, name: string): ResourceKind {
  const type = name.charAt(0).toLowerCase() + name.slice(1);
  return object(`cuSOLVER ${type}`, `${type}_t`, `cusolver${api}Create${name}`, `cusolver${api}Destroy${name}`);
}

export const CUSOLVER: Library = {
  name: "cuSOLVER",
  functions: /^cusolver[A-Z]\w*$/,
  prefix: "cusolver",
  headers: ["cusolverDn.h", "cusolverSp.h", "cusolverSp_LOWLEVEL_PREVIEW.h", "cusolverRf.h", "cusolverMg.h"],
  status: { type: "cusolverStatus_t", success: "CUSOLVER_STATUS_SUCCESS" },
  resources: [
    ...names("Dn Sp Rf Mg").map((api) =>
      object(
        `cuSOLVER${api} handle`,
        `cusolver${api}Handle_t`,
        `cusolver${api}Create`,
        `cusolver${api}Destroy`,
        IN_CONTEXT,
      ),
    ),
    object("cuSOLVER parameters", "cusolverDnParams_t", "cusolverDnCreateParams", "cusolverDnDestroyParams"),
    object(
      "cuSOLVER IRS parameters",
      "cusolverDnIRSParams_t",
      "cusolverDnIRSParamsCreate",
      "cusolverDnIRSParamsDestroy",
    ),
    object("cuSOLVER IRS info", "cusolverDnIRSInfos_t", "cusolverDnIRSInfosCreate", "cusolverDnIRSInfosDestroy"),
    ...names("SyevjInfo GesvdjInfo").map((name) => solverInfo("Dn", name)),
    ...names("CsrqrInfo CsrcholInfo CsrluInfoHost CsrqrInfoHost CsrcholInfoHost").map((name) => solverInfo("Sp", name)),
    object("cuSOLVER device grid", "cudaLibMgGrid_t", "cusolverMgCreateDeviceGrid", "cusolverMgDestroyGrid"),
    object(
      "cuSOLVER matrix descriptor",
      "cudaLibMgMatrixDesc_t",
      "cusolverMgCreateMatrixDesc",
      "cusolverMgDestroyMatrixDesc",
    ),
  ],
  states: [
    handleSetting("cusolver-dn-stream", "the cuSOLVER handle's stream", "cusolverDnGetStream", "cusolverDnSetStream"),
    handleSetting("cusolver-sp-stream", "the cuSOLVER handle's stream", "cusolverSpGetStream", "cusolverSpSetStream"),
  ],
  calls: [storing("cusolverDnSetStream cusolverSpSetStream", 1)],
};

export const CUFFT: Library = {
  name: "cuFFT",
  functions: /^cufft(?!(?:Double)?(?:Complex|Real)$)[A-Z]\w*$/,
  prefix: "cufft",
  headers: ["cufft.h", "cufftXt.h"],
  status: { type: "cufftResult", success: "CUFFT_SUCCESS" },
  resources: [
    object(
      "cuFFT plan",
      "cufftHandle",
      "cufftCreate cufftPlan1d cufftPlan2d cufftPlan3d cufftPlanMany",
      "cufftDestroy",
      {
        representation: "integer",
        ...IN_CONTEXT,
      },
    ),
    object(
      "cuFFT multi-GPU memory",
      "cudaLibXtDesc*",
      out("cufftXtMalloc", { argument: 1 }),
      "cufftXtFree",
      IN_CONTEXT,
    ),
  ],
  calls: [storing("cufftSetStream cufftSetWorkArea cufftXtSetWorkArea", 1)],
};

export const CURAND: Library = {
  name: "cuRAND",
  functions: /^curand[A-Z]\w*$/,
  prefix: "curand",
  headers: ["curand.h"],
  status: { type: "curandStatus_t", success: "CURAND_STATUS_SUCCESS" },
  resources: [
    object(
      "cuRAND generator",
      "curandGenerator_t",
      "curandCreateGenerator curandCreateGeneratorHost",
      "curandDestroyGenerator",
      IN_CONTEXT,
    ),
    object(
      "cuRAND distribution",
      "curandDiscreteDistribution_t",
      out("curandCreatePoissonDistribution", { argument: 1 }),
      "curandDestroyDistribution",
      IN_CONTEXT,
    ),
  ],
  calls: [storing("curandSetStream", 1)],
};
