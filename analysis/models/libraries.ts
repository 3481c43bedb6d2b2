import { NCCL, NVSHMEM } from "./libraries/communication";
import { CUBLAS, CUBLAS_LT } from "./libraries/cublas";
import { DRIVER, RUNTIME, THRUST } from "./libraries/cuda";
import { CUDNN } from "./libraries/cudnn";
import { CUSPARSE, CUSPARSE_LT } from "./libraries/cusparse";
import { CUTENSOR } from "./libraries/cutensor";
import { HIP, HIPRTC } from "./libraries/hip";
import { HIPBLAS, HIPBLAS_LT, HIPFFT, HIPRAND, HIPSOLVER, HIPSPARSE } from "./libraries/hip-math";
import { C_LIBRARY, CUDLA, MPI, TENSOR_RT } from "./libraries/host";
import { NPP, NVJPEG, NVJPEG_2000 } from "./libraries/imaging";
import { CUFFT, CURAND, CUSOLVER } from "./libraries/math";
import { CUSTATEVEC, CUTENSORNET } from "./libraries/quantum";
import { MIOPEN, ROCBLAS, ROCFFT, ROCRAND, ROCSOLVER, ROCSPARSE } from "./libraries/rocm";
import { calls } from "./libraries/rows";
import { CUFILE, NVJITLINK, NVML, NVRTC } from "./libraries/system";
import { TORCH } from "./libraries/torch";
import type { CallRow, Library } from "./types";

export const LIBRARIES: readonly Library[] = [
  RUNTIME,
  DRIVER,
  CUBLAS,
  CUBLAS_LT,
  CUDNN,
  CUSPARSE,
  CUSPARSE_LT,
  CUSOLVER,
  CUFFT,
  CURAND,
  CUTENSOR,
  NVJPEG,
  NVJPEG_2000,
  NPP,
  NVRTC,
  NVJITLINK,
  NVML,
  CUFILE,
  NCCL,
  NVSHMEM,
  CUSTATEVEC,
  CUTENSORNET,
  THRUST,
  TORCH,
  HIP,
  HIPRTC,
  HIPBLAS,
  HIPBLAS_LT,
  HIPSPARSE,
  HIPFFT,
  HIPSOLVER,
  HIPRAND,
  ROCBLAS,
  ROCSOLVER,
  ROCSPARSE,
  ROCFFT,
  ROCRAND,
  MIOPEN,
  MPI,
  CUDLA,
  TENSOR_RT,
  C_LIBRARY,
];

/** What the names of all these libraries have in common. */
export const CONVENTIONS: readonly CallRow[] = [
  calls(/(?:Error|Status)(?:Name|String)$/, { describesStatus: true }),
  calls(/Callback/, { callsBack: true }),
  calls(/Free|Destroy|_destroy/, { isBestEffort: true }),
];
