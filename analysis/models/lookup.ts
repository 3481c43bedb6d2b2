import { remembering } from "../base/remember";
import { catalogName, symbolName } from "./dialects/spelling";
import { CXX } from "./language";
import { CONVENTIONS, LIBRARIES } from "./libraries";
import { C_LIBRARY } from "./libraries/host";
import type { Acquisition, Bracket, CallModel, Library, Release, ResourceKind, Setting } from "./types";

/** Everything that the catalog says of one function. With no entries, it only borrows. */
export interface ApiFunction extends CallModel {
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
  readonly readsLastError?: boolean;
}

const ALL = [...LIBRARIES, CXX];
const listed = new Map<string, ApiFunction>();

const libraryOf = remembering((name): Library | undefined => ALL.find((library) => library.functions.test(name)));

function borrower(name: string, library: Library): ApiFunction {
  const model = [...CONVENTIONS, ...(library.calls ?? [])].reduce<CallModel>(
    (earlier, { names, ...row }) =>
      (names instanceof RegExp ? names.test(name) : names.includes(name)) ? { ...earlier, ...row } : earlier,
    {},
  );
  const readsLastError = name === library.lastError?.get || name === library.lastError?.peek;
  return { name, library, acquires: [], releases: [], keeps: [], readsLastError, ...model };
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

function renamed(api: ApiFunction, name: string): ApiFunction {
  if (name === api.name) return api;
  const acquires = api.acquires.map(({ kind, call }) => ({ kind, call: { ...call, name } }));
  const releases = api.releases.map(({ kind, call }) => ({ kind, call: { ...call, name } }));
  return { ...api, name, acquires, releases };
}

/** A function that acquires, releases or changes state. No definition in the project overrides it. */
export const listedFunction = remembering((spelling): ApiFunction | undefined => {
  const api = listed.get(catalogName(spelling));
  return api && renamed(api, symbolName(spelling));
});

/** Any function that a library's prefix covers. Projects use these prefixes too, so look for their definition first. */
export const libraryFunction = remembering((spelling): ApiFunction | undefined => {
  const name = catalogName(spelling);
  const library = libraryOf(name);
  return listedFunction(spelling) ?? (library && renamed(borrower(name, library), symbolName(spelling)));
});

/** An exchange both saves and changes. */
export function savesSetting({ setting }: ApiFunction): boolean {
  return setting !== undefined && setting.role !== "set";
}

export function changesSetting({ setting }: ApiFunction): boolean {
  return setting !== undefined && setting.role !== "get";
}

export function isHostLibrary({ isHost }: Library): boolean {
  return isHost === true;
}

/** Its names are so plain that a method, or a function in a namespace, may have one by chance. */
export function isOfCLibrary(api: ApiFunction | undefined): boolean {
  return api?.library === C_LIBRARY;
}

export function isHostMemory({ space }: ResourceKind): boolean {
  return space === "pageable";
}

export function isContext(kind: ResourceKind): boolean {
  return kind.isContext === true;
}

/** Whether a teardown ends what the call has acquired. */
export function endsWithContext({ kind, call }: { readonly kind: ResourceKind; readonly call: Acquisition }): boolean {
  return kind.livesInContext && call.outlivesContext !== true;
}

/** The release to write for what the call has acquired. */
export function usualRelease({ kind, call }: ApiFunction["acquires"][number]): Release | undefined {
  return kind.release.find(({ name }) => name === call.releasedBy) ?? kind.release[0];
}

/** Whether a call with these qualifiers before the function's name can be the library's. */
export function isReachedThrough({ library }: ApiFunction, qualifiers: readonly string[]): boolean {
  return library.namespace === undefined || qualifiers[0] === library.namespace;
}

/** The GPU library that has this type, constant or function, by its prefix. */
export const gpuLibraryOf = remembering((name): Library | undefined => {
  const library = libraryOf(name) ?? ALL.find(({ types, otherNames }) => types?.test(name) || otherNames?.test(name));
  return library?.isHost || library?.namespace ? undefined : library;
});

/** A type, constant or function of the libraries of CUDA or ROCm. */
export function isCudaName(name: string): boolean {
  return gpuLibraryOf(name) !== undefined;
}

/** A type by its spelling alone: a library's, or one that ends in `_t`. */
export const isTypeName = remembering((name) => name.endsWith("_t") || ALL.some(({ types }) => types?.test(name)));

export function isEnumerator(name: string): boolean {
  return libraryOf(name)?.enumerators?.test(name) ?? false;
}

/** A library's name for a pointer or a number, as against the struct that such a handle points to. */
export function isHandleType(name: string): boolean {
  return name.endsWith("_t") ? isCudaName(name) : isTypeName(name) && /^(?:[A-Za-z]+|[a-z_]+)$/.test(name);
}

const ADDRESS_TYPES = new Set(
  ALL.flatMap(({ resources }) => resources.flatMap(({ space, acquire }) => (space ? acquire : []))).flatMap(
    ({ handle }) => (handle?.representation === "integer" ? handle.type : []),
  ),
);

/** An integer type that stands for a pointer to memory. */
export function isAddressType(name: string): boolean {
  return ADDRESS_TYPES.has(name);
}

const STATUS_TYPES = new Set(ALL.flatMap((library) => (isHostLibrary(library) ? [] : (library.status?.type ?? []))));

export function isStatusType(name: string): boolean {
  return STATUS_TYPES.has(name);
}

/** Those that programs name in place of the handle's own type. The others are their library's business. */
const STRUCTS = new Map([
  ["cudaStream_t", "CUstream_st"],
  ["CUstream", "CUstream_st"],
  ["cudaEvent_t", "CUevent_st"],
  ["CUevent", "CUevent_st"],
]);

/** What a handle of this type points to. */
export function structBehind(type: string): string | undefined {
  return STRUCTS.get(type);
}
