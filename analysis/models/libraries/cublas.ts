import type { Library } from "../types";
import { handleSetting, IN_CONTEXT, object, release, storing } from "./rows";

const STATUS = { type: "cublasStatus_t", success: "CUBLAS_STATUS_SUCCESS" } as const;

export const CUBLAS: Library = {
  name: "cuBLAS",
  functions: /^cublas(?!Lt)[A-Z]\w*$/,
  prefix: "cublas",
  headers: ["cublas_v2.h", "cublas_api.h", "cublasXt.h"],
  status: STATUS,
  resources: [
    object("cuBLAS handle", "cublasHandle_t", "cublasCreate", "cublasDestroy", IN_CONTEXT),
    object("cuBLASXt handle", "cublasXtHandle_t", "cublasXtCreate", "cublasXtDestroy", IN_CONTEXT),
  ],
  states: [
    handleSetting("cublas-stream", "the cuBLAS handle's stream", "cublasGetStream", "cublasSetStream"),
    handleSetting(
      "cublas-pointer-mode",
      "the cuBLAS handle's pointer mode",
      "cublasGetPointerMode",
      "cublasSetPointerMode",
    ),
    handleSetting("cublas-math-mode", "the cuBLAS handle's math mode", "cublasGetMathMode", "cublasSetMathMode"),
  ],
  calls: [storing("cublasSetStream cublasSetWorkspace", 1)],
};

export const CUBLAS_LT: Library = {
  name: "cuBLASLt",
  functions: /^cublasLt[A-Z]\w*$/,
  prefix: "cublasLt",
  headers: ["cublasLt.h"],
  status: STATUS,
  resources: [
    object("cuBLASLt handle", "cublasLtHandle_t", "cublasLtCreate", "cublasLtDestroy", IN_CONTEXT),
    object(
      "cuBLASLt emulation descriptor",
      "cublasLtEmulationDesc_t",
      "cublasLtEmulationDescCreate",
      "cublasLtEmulationDescDestroy",
    ),
    object(
      "cuBLASLt matrix layout",
      "cublasLtMatrixLayout_t",
      "cublasLtMatrixLayoutCreate cublasLtGroupedMatrixLayoutCreate",
      "cublasLtMatrixLayoutDestroy",
    ),
    object(
      "cuBLASLt matmul descriptor",
      "cublasLtMatmulDesc_t",
      "cublasLtMatmulDescCreate",
      "cublasLtMatmulDescDestroy",
    ),
    object(
      "cuBLASLt matmul preference",
      "cublasLtMatmulPreference_t",
      "cublasLtMatmulPreferenceCreate",
      release("cublasLtMatmulPreferenceDestroy", { nullSafe: true }),
    ),
    object(
      "cuBLASLt transform descriptor",
      "cublasLtMatrixTransformDesc_t",
      "cublasLtMatrixTransformDescCreate",
      "cublasLtMatrixTransformDescDestroy",
    ),
  ],
};
