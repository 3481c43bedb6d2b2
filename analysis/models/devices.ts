/** What ties a call to one device. */
import { catalogName } from "./dialects/spelling";
import type { ApiFunction } from "./lookup";
import { hasWord } from "./words";

const QUERIES: readonly (readonly [names: RegExp, device: number])[] = [
  [/^(?:cuda|hip)GetDeviceProperties$/, 1],
  [/^(?:cuda|hip)DeviceGetAttribute$/, 2],
];

/** The argument that names the device which the call describes. */
export function queriedDevice({ name }: ApiFunction): number | undefined {
  return QUERIES.find(([names]) => names.test(catalogName(name)))?.[1];
}

/** The structs of virtual memory and of pools whose `location.id` is a device. */
export function hasDeviceLocation(type: string): boolean {
  return /^(?:CUmem|hipMem|cudaMem)(?:AllocationProp|AccessDesc|PoolProps)$/.test(type);
}

export const DEVICE_LOCATION = "location.id";
export const isDeviceLocationType = hasWord("location-type-device");

const hasDeviceWord = hasWord(`
  *guard set-device* device-scope scoped-device device-count num-devices ctx-set-current ctx-push-current
  current-device$
`);
const guardsSomethingElse = hasWord("lock-guard call-guard grad-guard");

/** Code that spells such a name chooses its device, asks which it is on, or goes through all of them. */
export function choosesDevice(name: string): boolean {
  return hasDeviceWord(name) && !guardsSomethingElse(name);
}

/** PyTorch's tensor, by its qualified name. */
export function isTensorType(name: readonly string[]): boolean {
  return name.length === 2 && /^(?:at|torch)$/.test(name[0] ?? "") && name[1] === TENSORS.type;
}

/** PyTorch generates the guards of the operators in this namespace. */
export function hasGeneratedGuard(scope: readonly string[]): boolean {
  return scope.some((name) => /^(?:at::)?native$/.test(name));
}

/** The extents of a tensor that are zero for an empty batch, as the tokens after its name. */
export function isBatchExtent(access: string): boolean {
  return /^\.(?:numel\(\)|size\(0\)|sizes\(\)\[0\])$/.test(access);
}

export const TENSORS = {
  type: "Tensor",
  data: /^(?:(?:mutable_|const_)?data_ptr|data|packed_accessor\d*)$/,
  guardHeader: "c10/cuda/CUDAGuard.h",
  guard: (tensor: string): string => `const c10::cuda::OptionalCUDAGuard device_guard(at::device_of(${tensor}));`,
  streamHeader: "ATen/cuda/CUDAContext.h",
  currentStream: "at::cuda::getCurrentCUDAStream()",
} as const;
