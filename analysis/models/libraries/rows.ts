import type { Acquisition, CallModel, CallRow, Library, Release, ResourceKind, Setting } from "../types";

/** Short ways to write rows. Each list of names is one string, separated by spaces. */

type AcquisitionDetails = Partial<Omit<Acquisition, "name" | "via">>;
type ReleaseDetails = Partial<Omit<Release, "name">>;

export function names(list: string): string[] {
  return list.trim().split(/\s+/);
}

/** Calls that write the handle through a pointer, by default their first argument. */
export function out(list: string, details: AcquisitionDetails = {}): Acquisition[] {
  return names(list).map((name) => ({ name, via: "out", argument: 0, ...details }));
}

export function outArray(list: string, details: AcquisitionDetails = {}): Acquisition[] {
  return names(list).map((name) => ({ name, via: "outArray", argument: 0, ...details }));
}

/** Calls that return the handle. */
export function result(list: string, details: AcquisitionDetails = {}): Acquisition[] {
  return names(list).map((name) => ({ name, via: "result", ...details }));
}

/** Calls after which an argument, by default the first, owes a release. */
export function subject(list: string, details: AcquisitionDetails = {}): Acquisition[] {
  return names(list).map((name) => ({ name, via: "subject", argument: 0, ...details }));
}

/** Calls that release an argument, by default the first. */
export function release(list: string, details: ReleaseDetails = {}): Release[] {
  return names(list).map((name) => ({ name, argument: 0, ...details }));
}

export interface KindRow extends Pick<ResourceKind, "space" | "isCounted" | "isContext"> {
  readonly id: string;
  readonly noun: string;
  readonly type: string;
  /** By default `memory` for `void*`, else `opaque`. */
  readonly representation?: ResourceKind["representation"];
  /** By default false. */
  readonly livesInContext?: boolean;
  readonly acquire: readonly (readonly Acquisition[])[];
  readonly release: readonly (readonly Release[])[];
}

export function kind(row: KindRow): ResourceKind {
  return {
    ...row,
    representation: row.representation ?? (row.type === "void*" ? "memory" : "opaque"),
    livesInContext: row.livesInContext ?? false,
    acquire: row.acquire.flat(),
    release: row.release.flat(),
  };
}

/** The usual library object. A plain string names calls that have the handle as their first argument. */
export function object(
  noun: string,
  type: string,
  create: string | readonly Acquisition[],
  destroy: string | readonly Release[],
  details: Pick<KindRow, "representation" | "livesInContext" | "space" | "isCounted" | "isContext"> = {},
): ResourceKind {
  return kind({
    id: noun.toLowerCase().replaceAll(" ", "-"),
    noun,
    type,
    acquire: [typeof create === "string" ? out(create) : create],
    release: [typeof destroy === "string" ? release(destroy) : destroy],
    ...details,
  });
}

export const IN_CONTEXT = { livesInContext: true } as const;

/** A setting of a library handle, with calls of the form `get(handle, &value)` and `set(handle, value)`. */
export function handleSetting(id: string, noun: string, get: string, set: string): Setting {
  return {
    shape: "setting",
    id,
    noun,
    get: names(get).map((name) => ({ name, argument: 1 })),
    set: names(set).map((name) => ({ name, argument: 1 })),
    subject: 0,
  };
}

/** `signature` gives the role of each argument in order, or `_` for one that has none. */
export function calls(list: string | RegExp, model: CallModel, signature?: string): CallRow {
  const roles = signature && names(signature).flatMap((role, at) => (role === "_" ? [] : [[role, at] as const]));
  return {
    names: typeof list === "string" ? names(list) : list,
    ...model,
    ...(roles && { roles: Object.fromEntries(roles) }),
  };
}

/** Calls of the form `set(handle, …)`, after which the handle goes on using these arguments. */
export function storing(list: string, ...values: number[]): CallRow {
  return calls(list, { stores: { values, holder: 0 } });
}

/** Calls that write to the argument `to` something that lives only as long as the handle at `from`. */
export function parts(list: string, from: number, to: number): NonNullable<Library["parts"]> {
  return names(list).map((name) => ({ name, from, to }));
}
