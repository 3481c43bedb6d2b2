/** How code tells the builds for other vendors' GPUs from the one for NVIDIA's. */

/** A macro that only a build with ROCm defines. */
export function isRocmSetting(name: string): boolean {
  return /(?:^|_)(?:HIP|HIPCC|HIPBLAS|ROCM|AMD)(?:_|$)/.test(name) && !/_(?:NVIDIA|NVCC)_/.test(name);
}

/** The one name for the macros that say no more than that the build is one with ROCm. */
export function canonicalSetting(name: string): string {
  return /^(?:__HIP(?:CC|_PLATFORM_(?:AMD|HCC))?__|(?:\w+_)?(?:USE|WITH)_(?:HIP|ROCM))$/.test(name) ? "USE_ROCM" : name;
}

/** A macro that no analysed build defines: one of a pass over device code, or of a vendor that the catalog lacks. */
export function isNeverSet(name: string): boolean {
  return /^__(?:CUDA_ARCH|CUDACC_RTC|HIP_DEVICE_COMPILE|HIPCC_RTC)__$|(?:^|_)MUSA(?:_|$)/.test(name);
}

/** What a portability header renames a name of CUDA's to. */
export function isOtherVendorName(name: string): boolean {
  return /^(?:hip|musa|roc|miopen|HIP|MUSA|mu[A-Z])/.test(name);
}
