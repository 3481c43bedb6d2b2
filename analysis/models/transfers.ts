/** The directions of copies, and the sizes of what is copied and allocated. */
import { catalogName } from "./dialects/spelling";
import type { ApiFunction } from "./lookup";
import type { CallModel } from "./types";
import { hasWord } from "./words";

export type Direction = NonNullable<CallModel["direction"]>;

const DIRECTIONS = new Map<string, Direction>([
  ["HostToDevice", "hostToDevice"],
  ["DeviceToHost", "deviceToHost"],
  ["DeviceToDevice", "deviceToDevice"],
]);

export function directionNamed(name: string): Direction | undefined {
  return DIRECTIONS.get(/^(?:cuda|hip)Memcpy(\w+)$/.exec(name)?.[1] ?? "");
}

const SIZED_ALLOCATORS =
  /^(?:cuda|hip|cu)(?:Malloc(?:Host|Managed|Async|FromPoolAsync)?|Host(?:Alloc|Malloc)|MemAlloc(?:Host|Managed|Async)?|MemHostAlloc)$/;

/** It takes the address of a pointer, and then a count of bytes. */
export function isSizedAllocator({ name }: ApiFunction): boolean {
  return SIZED_ALLOCATORS.test(catalogName(name));
}

/** Its C++ overload takes the symbol by reference, so `&symbol` names a temporary. */
export function takesSymbolByReference({ name }: ApiFunction): boolean {
  return /^cudaMemcpy(?:To|From)Symbol/.test(name);
}

/** The suffix that makes a blocking copy or fill into one that takes a stream as its last argument. */
export const QUEUED_SUFFIX = "Async";

const SIZES: readonly (readonly [names: RegExp, bytes: number])[] = [
  [/^(?:bool|char|u?int8_t|byte)$/, 1],
  [/^(?:short|u?int16_t|(?:__)?half|(?:__)?nv_bfloat16)$/, 2],
  [/^(?:int|unsigned|float|u?int32_t)$/, 4],
  [/^(?:double|u?int64_t|size_t)$/, 8],
];

export const POINTER_BYTES = 8;

/** Of a number. `long` is left out, as platforms differ on it. */
export function bytesOfScalar(type: string): number | undefined {
  return SIZES.find(([names]) => names.test(type))?.[1];
}

export const isPinningName = hasWord("*register* pin pinned");
export const isByteCountName = hasWord("*bytes byte pitch");

/** Of the C library's functions that access memory. */
export function fillsFirstArgument(name: string): boolean {
  return /^(?:mem(?:cpy|move|set)|strn?cpy|fread)$/.test(name);
}

/** The call that waits for a stream, in the API of this copy. */
export function streamWaitBeside({ name }: ApiFunction): string | undefined {
  const prefix = /^(?:cuda|hip|cu)(?=Mem)/.exec(name)?.[0];
  return prefix && `${prefix}StreamSynchronize`;
}

/** One of NumPy's, as a name or a string. */
export function isWideElementType(name: string): boolean {
  return /^["']?(?:(?:float|u?int|complex)(?:16|32|64|128)|double|single|half)["']?$/.test(name);
}

const hasDeviceWord = hasWord("device gpu cuda hip");
const hasContainerWord = hasWord("*vector buffer array alloc allocation memory");

/** A class whose constructor allocates so many elements on the device, as Thrust's `device_vector`. */
export function isDeviceContainerName(name: string): boolean {
  return hasDeviceWord(name) && hasContainerWord(name);
}
