import type { FunctionOutline } from "./outline-types";

export function isDeviceCode({ specifiers }: FunctionOutline): boolean {
  return specifiers.has("__global__") || (specifiers.has("__device__") && !specifiers.has("__host__"));
}
