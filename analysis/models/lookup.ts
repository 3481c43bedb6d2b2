import { remembering } from "../base/remember";
import { CXX } from "./language";
import { LIBRARIES } from "./libraries";
import type { Acquisition, Bracket, Library, Release, ResourceKind, Setting } from "./types";

/** Everything that the catalog says of one function. With no entries, it only borrows. */
export interface ApiFunction {
  readonly name: string;
  readonly library: Library;
  readonly acquires: { readonly kind: ResourceKind; readonly call: Acquisition }[];
  readonly releases: { readonly kind: ResourceKind; readonly call: Release }[];
  readonly keeps: number[];
  setting?: { readonly kind: Setting; readonly role: "get" | "set" | "exchange"; readonly argument: number };
  bracket?: { readonly kind: Bracket; readonly role: "open" | "close" };
  /** The argument that may be set to null. */
  errorString?: number;
  part?: { readonly from: number; readonly to: number };
  /** The argument that the current context is written to. */
  givesContext?: number;
  isTeardown?: boolean;
}

const ALL = [...LIBRARIES, CXX];
const listed = new Map<string, ApiFunction>();

const libraryOf = remembering((name): Library | undefined => ALL.find((library) => library.functions.test(name)));

function borrower(name: string, library: Library): ApiFunction {
  return { name, library, acquires: [], releases: [], keeps: [] };
}

for (const library of ALL) {
  const row = (name: string): ApiFunction => {
    const entry = listed.get(name) ?? borrower(name, libraryOf(name) ?? library);
    listed.set(name, entry);
    return entry;
  };
  for (const kind of library.resources) {
    for (const call of kind.acquire) row(call.name).acquires.push({ kind, call });
    for (const call of kind.release) row(call.name).releases.push({ kind, call });
  }
  for (const kind of library.states ?? []) {
    if (kind.shape === "bracket") {
      for (const role of ["open", "close"] as const) for (const name of kind[role]) row(name).bracket = { kind, role };
      continue;
    }
    for (const role of ["get", "set", "exchange"] as const) {
      for (const { name, argument } of kind[role] ?? []) row(name).setting = { kind, role, argument };
    }
  }
  for (const { name, argument } of library.keepers ?? []) row(name).keeps.push(argument);
  for (const { name, argument } of library.errorStrings ?? []) row(name).errorString = argument;
  for (const { name, from, to } of library.parts ?? []) row(name).part = { from, to };
  for (const { name, argument } of library.contextGivers ?? []) row(name).givesContext = argument;
  for (const name of library.teardowns ?? []) row(name).isTeardown = true;
}

/** Projects that load the driver at run time call through pointers such as `pfn_cuMemCreate` or `cuMemFree_ptr`. */
function withoutPointerAffix(name: string): string {
  return name.replace(/^(?:pfn_?|p_|_+|fn_)(?=cu|nv|nccl)|(?<=^cu[A-Z][A-Za-z]+(?:_v\d)?)_(?:ptr|pfn|fn|p)?$/g, "");
}

/** A function that has a row of its own. No definition in the project overrides it. */
export const listedFunction = remembering(
  (name): ApiFunction | undefined => listed.get(name) ?? listed.get(withoutPointerAffix(name)),
);

/** Any function that a library's prefix covers. Projects use these prefixes too, so look for their definition first. */
export const libraryFunction = remembering((spelled): ApiFunction | undefined => {
  const name = withoutPointerAffix(spelled);
  const library = libraryOf(name);
  return listed.get(name) ?? (library && borrower(name, library));
});

/** An exchange both saves and changes. */
export function savesSetting({ setting }: ApiFunction): boolean {
  return setting !== undefined && setting.role !== "set";
}

export function changesSetting({ setting }: ApiFunction): boolean {
  return setting !== undefined && setting.role !== "get";
}

export function isHostLibrary({ name }: Library): boolean {
  return name === "C" || name === "C++" || name === "MPI";
}

export function isHostMemory({ id }: ResourceKind): boolean {
  return /^host-(?:memory|object|array)$/.test(id);
}

/** Its release is a teardown. */
export function isContext({ release }: ResourceKind): boolean {
  return release.some(({ name }) => listed.get(name)?.isTeardown);
}

/** A type, constant or function of the CUDA libraries, by its prefix. */
export function isCudaName(name: string): boolean {
  const library = libraryOf(name);
  return library ? !isHostLibrary(library) : /^(?:CU[a-z_]|CUDA_[A-Z_]+(?:DESC|PARAMS)|Npp|dim3$)/.test(name);
}

const STATUS_TYPES = new Set(ALL.flatMap((library) => (isHostLibrary(library) ? [] : (library.status?.type ?? []))));

export function isStatusType(name: string): boolean {
  return STATUS_TYPES.has(name);
}

const SUCCESSES = new Set(ALL.flatMap((library) => library.status?.success ?? []));

/** As `ERR_NONE` and `kNoError`, which hold a word of failure. */
const NO_ERROR = /(?:^|_)(?:NO_?ERR(?:OR)?|ERR(?:OR)?_NONE)$|(?:^|[a-z_])(?:NoErr(?:or)?|Err(?:or)?None)$/;

export function isSuccessName(name: string): boolean {
  return SUCCESSES.has(name) || /(?:[a-z]Success|(?:^|_)SUCCESS|_OK)$/.test(name) || NO_ERROR.test(name);
}

export const isFailureName = remembering((name) =>
  /(?:^|_)(?:ERROR|ERR|FAIL|FAILED|FAILURE|INVALID|STATUS)(?:_|$)|[a-z](?:Error|Invalid|Fail)|^E[A-Z]{3,}$/.test(name),
);
