/** The builds for other vendors' GPUs, which are not analysed. */

/** A macro that is defined only in such a build. */
export function isOtherVendorSetting(name: string): boolean {
  return /(?:^|_)(?:HIP|HIPCC|HIPBLAS|ROCM|MUSA|AMD)(?:_|$)/.test(name);
}

/** What a portability header renames a name of CUDA's to. */
export function isOtherVendorName(name: string): boolean {
  return /^(?:hip|musa|roc|HIP|MUSA|mu[A-Z])/.test(name);
}
