/** Which failures a program lives through. Most calls fail only once the context is dead, and then nothing else works. */
import { catalogName } from "./dialects/spelling";
import type { ApiFunction } from "./lookup";

/** They are given source or a binary, which may be wrong or be for another GPU. */
const COMPILES =
  /^(?:(?:nv|hip)rtc(?:Compile|AddName|GetLowered)|nvJitLink(?:Add|Complete)|nvPTXCompilerCompile|cuLink(?:Add|Complete)|(?:cu|cuda|hip)(?:Module|Library)(?:Load|Get))/;

/** It can fail for want of memory, on a program that does not compile, or for a reason outside the GPU. */
export function failsSurvivably({ name, library, acquires }: ApiFunction): boolean {
  const needsMemory = acquires.some(({ kind }) => kind.space !== undefined || kind.representation === "memory");
  return needsMemory || library.isHost === true || COMPILES.test(catalogName(name));
}
