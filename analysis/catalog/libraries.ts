import { CUBLAS, CUBLAS_LT } from "./libraries/cublas";
import { DRIVER, RUNTIME } from "./libraries/cuda";
import { C_LIBRARY, MPI, TENSOR_RT } from "./libraries/host";
import type { Library } from "./types";

export const LIBRARIES: readonly Library[] = [RUNTIME, DRIVER, CUBLAS, CUBLAS_LT, MPI, TENSOR_RT, C_LIBRARY];
