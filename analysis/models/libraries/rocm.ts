/** AMD's own libraries. */
import type { Library, ResourceKind } from "../types";
import { calls, handleSetting, IN_CONTEXT, names, object, out, storing } from "./rows";

/** Their types and constants are spelled as their functions are. */
function functionsOf(prefix: string, others: string): Pick<Library, "functions" | "prefix" | "otherNames"> {
  const rest = `status(?!_to_string)|handle$|u?int$|(?:float|double)_complex|datatype|pointer_mode|${others}`;
  return {
    functions: new RegExp(`^${prefix}_(?!${rest})[a-z]\\w*$`),
    prefix: `${prefix}_`,
    otherNames: new RegExp(`^${prefix}_`),
  };
}

function handleSettings(library: string, prefix: string): NonNullable<Library["states"]> {
  return names("stream pointer_mode").map((name) =>
    handleSetting(
      `${prefix}-${name.replace("_", "-")}`,
      `the ${library} handle's ${name.replace("_", " ")}`,
      `${prefix}_get_${name}`,
      `${prefix}_set_${name}`,
    ),
  );
}

const BLAS_STATUS = { type: "rocblas_status", success: "rocblas_status_success" } as const;

export const ROCBLAS: Library = {
  name: "rocBLAS",
  isRocm: true,
  ...functionsOf("rocblas", "stride$|half$|bfloat16$|abort$|initialize$|is_|operation|fill|side|diagonal"),
  types: /^rocblas_(?:handle|status)$/,
  headers: ["rocblas/rocblas.h", "rocblas.h"],
  status: BLAS_STATUS,
  resources: [
    object("rocBLAS handle", "rocblas_handle", "rocblas_create_handle", "rocblas_destroy_handle", IN_CONTEXT),
  ],
  states: handleSettings("rocBLAS", "rocblas"),
  calls: [
    storing("rocblas_set_stream rocblas_set_workspace", 1),
    calls("rocblas_status_to_string", { describesStatus: true }),
  ],
};

/** It works on rocBLAS's handles. */
export const ROCSOLVER: Library = {
  name: "rocSOLVER",
  isRocm: true,
  ...functionsOf("rocsolver", "rfinfo$"),
  types: /^rocsolver_rfinfo$/,
  headers: ["rocsolver/rocsolver.h", "rocsolver.h"],
  status: BLAS_STATUS,
  resources: [
    object("rocSOLVER refactorisation info", "rocsolver_rfinfo", "rocsolver_create_rfinfo", "rocsolver_destroy_rfinfo"),
  ],
};

function sparseObject(noun: string, name: string, create = out(`rocsparse_create_${name}`)): ResourceKind {
  return object(`rocSPARSE ${noun}`, `rocsparse_${name}`, create, `rocsparse_destroy_${name}`);
}

export const ROCSPARSE: Library = {
  name: "rocSPARSE",
  isRocm: true,
  ...functionsOf("rocsparse", "[a-z]+_(?:descr|info)$|hyb_mat$|operation|direction|index"),
  types: /^rocsparse_(?:handle|status|[a-z]+_(?:descr|info)|hyb_mat)$/,
  headers: ["rocsparse/rocsparse.h", "rocsparse/rocsparse-auxiliary.h", "rocsparse/rocsparse-functions.h"],
  status: { type: "rocsparse_status", success: "rocsparse_status_success" },
  resources: [
    object("rocSPARSE handle", "rocsparse_handle", "rocsparse_create_handle", "rocsparse_destroy_handle", IN_CONTEXT),
    sparseObject("matrix descriptor", "mat_descr"),
    sparseObject("matrix info", "mat_info"),
    sparseObject("hybrid matrix", "hyb_mat"),
    sparseObject("colour info", "color_info"),
    sparseObject("sparse vector", "spvec_descr"),
    sparseObject("dense vector", "dnvec_descr"),
    sparseObject("dense matrix", "dnmat_descr"),
    sparseObject(
      "sparse matrix",
      "spmat_descr",
      names("coo coo_aos csr csc ell bell bsr").flatMap((format) => out(`rocsparse_create_${format}_descr`)),
    ),
  ],
  states: handleSettings("rocSPARSE", "rocsparse"),
  calls: [
    storing("rocsparse_set_stream", 1),
    calls(/^rocsparse_get_status_(?:name|description)$/, { describesStatus: true }),
  ],
};

export const ROCFFT: Library = {
  name: "rocFFT",
  isRocm: true,
  ...functionsOf("rocfft", "(?:plan|plan_description|execution_info|field|brick)$"),
  types: /^rocfft_(?:status|plan|plan_description|execution_info|field|brick)$/,
  headers: ["rocfft/rocfft.h", "rocfft.h"],
  status: { type: "rocfft_status", success: "rocfft_status_success" },
  resources: names("plan plan_description execution_info field brick").map((name) =>
    object(`rocFFT ${name.replace("_", " ")}`, `rocfft_${name}`, `rocfft_${name}_create`, `rocfft_${name}_destroy`, {
      livesInContext: name === "plan",
    }),
  ),
  states: [
    {
      shape: "bracket",
      id: "rocfft-session",
      noun: "the rocFFT session",
      open: ["rocfft_setup"],
      close: ["rocfft_cleanup"],
      abandon: "rocfft_cleanup()",
    },
  ],
  calls: [storing("rocfft_execution_info_set_work_buffer rocfft_execution_info_set_stream", 1)],
};

export const ROCRAND: Library = {
  name: "rocRAND",
  isRocm: true,
  // Its other functions are for kernels.
  functions: /^rocrand_(?:create|destroy|generate|set|get|initialize)(?:_\w+)?$/,
  prefix: "rocrand_",
  types: /^rocrand_(?:status|generator|discrete_distribution)$/,
  headers: ["rocrand/rocrand.h"],
  status: { type: "rocrand_status", success: "ROCRAND_STATUS_SUCCESS" },
  resources: [
    object(
      "rocRAND generator",
      "rocrand_generator",
      [...out("rocrand_create_generator"), ...out("rocrand_create_generator_host", { undeclared: true })],
      "rocrand_destroy_generator",
      IN_CONTEXT,
    ),
    object(
      "rocRAND distribution",
      "rocrand_discrete_distribution",
      [
        ...out("rocrand_create_poisson_distribution", { argument: 1 }),
        ...out("rocrand_create_discrete_distribution", { argument: 3 }),
      ],
      "rocrand_destroy_discrete_distribution",
      IN_CONTEXT,
    ),
  ],
  calls: [storing("rocrand_set_stream", 1)],
};

/** The part of the name that follows `miopenCreate`, and the noun. */
const MIOPEN_OBJECTS = {
  TensorDescriptor: "tensor descriptor",
  ConvolutionDescriptor: "convolution descriptor",
  PoolingDescriptor: "pooling descriptor",
  LRNDescriptor: "LRN descriptor",
  ActivationDescriptor: "activation descriptor",
  RNNDescriptor: "RNN descriptor",
  CTCLossDescriptor: "CTC loss descriptor",
  DropoutDescriptor: "dropout descriptor",
  ReduceTensorDescriptor: "reduction descriptor",
  OperatorArgs: "operator arguments",
  FindOptions: "find options",
};

export const MIOPEN: Library = {
  name: "MIOpen",
  isRocm: true,
  functions: /^miopen[A-Z]\w*$/,
  prefix: "miopen",
  headers: ["miopen/miopen.h"],
  status: { type: "miopenStatus_t", success: "miopenStatusSuccess" },
  resources: [
    object("MIOpen handle", "miopenHandle_t", "miopenCreate miopenCreateWithStream", "miopenDestroy", IN_CONTEXT),
    ...Object.entries(MIOPEN_OBJECTS).map(([name, noun]) =>
      object(`MIOpen ${noun}`, `miopen${name}_t`, `miopenCreate${name}`, `miopenDestroy${name}`),
    ),
    object("MIOpen fusion plan", "miopenFusionPlanDescriptor_t", "miopenCreateFusionPlan", "miopenDestroyFusionPlan"),
  ],
  states: [handleSetting("miopen-stream", "the MIOpen handle's stream", "miopenGetStream", "miopenSetStream")],
  calls: [
    storing("miopenSetStream", 1),
    storing("miopenSetDropoutDescriptor miopenRestoreDropoutDescriptor", 3),
    calls("miopenCreateWithStream", { stores: { values: [1] } }),
  ],
};
