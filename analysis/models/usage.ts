/** Questions about the calls that neither acquire nor release, answered from the libraries' rows. */
import { LIBRARIES } from "./libraries";
import { libraryFunction, type ApiFunction } from "./lookup";
import type { CallModel } from "./types";

const ROWS = LIBRARIES.flatMap(({ calls = [] }) => calls).flatMap(({ names, ...model }) =>
  names instanceof RegExp ? [] : names.map((name): CallModel & { readonly name: string } => ({ name, ...model })),
);

/** What a kernel launch spells, one way or another. */
export const LAUNCH_TEXT = new RegExp(
  ["<<<", ...ROWS.flatMap(({ name, isLaunchMacro }) => (isLaunchMacro ? name : []))].join("|"),
);

export function isLastErrorReader(name: string): boolean {
  return libraryFunction(name)?.readsLastError === true;
}

/** By status type: what every call returns once CUDA has unloaded. */
export const UNLOADED_STATUSES: Readonly<Record<string, string>> = Object.fromEntries(
  LIBRARIES.flatMap(({ status }) => (status?.unloaded ? [[status.type, status.unloaded]] : [])),
);

/** A call that takes nothing, changes nothing that is followed, and may fail. */
export const PLAIN_STATUS_CALL = `${ROWS.findLast(({ name, waitsFor }) => waitsFor === "device" && !libraryFunction(name)?.library.isRocm)?.name ?? ""}()`;

/** The calls that set an attribute of a kernel, with the positions of the attribute and its value. */
export const ATTRIBUTE_SETTERS: ReadonlyMap<string, { readonly attribute: number; readonly value: number }> = new Map(
  ROWS.flatMap(({ name, roles: { attribute, value } = {} }) =>
    attribute === undefined || value === undefined ? [] : [[name, { attribute, value }]],
  ),
);

const SHARED_MEMORY = LIBRARIES.flatMap(({ sharedMemory }) => sharedMemory ?? []);

export const SHARED_MEMORY_CAPS: ReadonlySet<string> = new Set(SHARED_MEMORY.map(({ cap }) => cap));

/** The fields of launch configurations and kernel nodes that hold the size of dynamic shared memory, with their types. */
export const SHARED_SIZE_FIELDS: ReadonlyMap<string, string> = new Map(
  SHARED_MEMORY.map(({ field, fieldType }) => [field, fieldType]),
);

export function takesConstPointer({ constPointer }: ApiFunction, argument: number): boolean {
  return constPointer === argument;
}

export function describesStatus(api: ApiFunction): boolean {
  return api.describesStatus === true;
}

export function isQuery({ action }: ApiFunction): boolean {
  return action === "query";
}

/** A graph's allocation nodes bring their addresses back to life at each launch. */
export function launchesGraph({ action }: ApiFunction): boolean {
  return action === "launchGraph";
}

export function launchesKernel({ action }: ApiFunction): boolean {
  return action === "launch";
}

/** If it fails unnoticed, the program goes on with memory or data that is not there. */
export function producesData(api: ApiFunction): boolean {
  const allocates = api.acquires.some(({ kind }) => kind.representation === "memory");
  return allocates || launchesKernel(api) || launchesGraph(api) || api.action === "copy" || api.action === "fill";
}
