/** An API whose functions share a prefix and a status type. Its functions only borrow handles, unless a row says more. */
export interface Library {
  readonly name: string;
  /** Matches the names of all its functions. */
  readonly functions: RegExp;
  /** A pattern for the start of its names, which its wrappers mostly share. It tells which files use the library. */
  readonly prefix?: string;
  /** It has nothing to do with a GPU. */
  readonly isHost?: boolean;
  /** It is a part of AMD's ROCm. */
  readonly isRocm?: boolean;
  /** Its functions have plain names, and count only with this namespace before them. */
  readonly namespace?: string;
  /** Matches its types that do not end in `_t`. */
  readonly types?: RegExp;
  /** Matches its other names that `functions` does not. */
  readonly otherNames?: RegExp;
  /** Matches its enumerators that are spelled like its functions. */
  readonly enumerators?: RegExp;
  /** `functions` lists the names, so a project's function that matches is the library's own, not a wrapper. */
  readonly isListedWhole?: boolean;
  /** The headers that declare it; the first is the one to include. */
  readonly headers: readonly string[];
  /** Absent where calls return no status. */
  readonly status?: Status;
  /** The calls that return the last failure of its other calls; `get` also clears it. */
  readonly lastError?: { readonly get: string; readonly peek: string };
  /** Its calls may return a status, but which value means success is not known. */
  readonly hasOpaqueResult?: boolean;
  readonly resources: readonly ResourceKind[];
  readonly states?: readonly StateKind[];
  readonly errorStrings?: readonly ErrorStringLookup[];
  /** Calls that take over a handle, so that the caller no longer owes its release. */
  readonly keepers?: readonly { readonly name: string; readonly argument: number }[];
  /** Calls that write to `to` a handle that lives inside the one at `from`: whoever holds the part needs the whole. */
  readonly parts?: readonly { readonly name: string; readonly from: number; readonly to: number }[];
  /** Calls that write the current context to `argument`. A context is current from its creation. */
  readonly contextGivers?: readonly { readonly name: string; readonly argument: number }[];
  /** Calls that destroy a context and everything made in it. */
  readonly teardowns?: readonly string[];
  /** What its calls do besides. All the rows that match a call apply, the later over the earlier. */
  readonly calls?: readonly CallRow[];
  /** The kernel attribute that caps dynamic shared memory, and the field of a launch that asks for some. */
  readonly sharedMemory?: { readonly cap: string; readonly field: string; readonly fieldType: string };
}

export interface Status {
  readonly type: string;
  /** Always zero. */
  readonly success: string;
  /** Starts the name of each failure, where one of the library's calls tells known codes from others. */
  readonly failurePrefix?: string;
  /** What every call returns once the library has unloaded. */
  readonly unloaded?: string;
  /** What a call returns before it has finished, in a mode that the caller asks for. */
  readonly inProgress?: string;
  /** The compiler warns where it is dropped. */
  readonly isNodiscard?: boolean;
}

/** What an argument is to its call. `grid` and `block` are the first of three where the extents are passed apart. */
export type Role =
  | "destination"
  | "source"
  | "symbol"
  | "value"
  | "byteCount"
  | "elementCount"
  | "width"
  | "height"
  | "direction"
  | "stream"
  | "event"
  | "kernel"
  | "grid"
  | "block"
  | "sharedBytes"
  | "kernelArguments"
  | "parameters"
  | "attribute";

/** What a call does, apart from acquiring, releasing and changing state. Arguments are counted from 0. */
export interface CallModel {
  /** `record` marks a point of a stream in an event, and `order` makes a stream wait for one. A `query` changes nothing. */
  readonly action?: "copy" | "fill" | "launch" | "launchGraph" | "record" | "order" | "wait" | "query";
  readonly roles?: Readonly<Partial<Record<Role, number>>>;
  /** Of a copy that has no argument for it. */
  readonly direction?: "hostToDevice" | "deviceToHost" | "deviceToDevice";
  /** It queues its work on a stream, and returns. */
  readonly isAsynchronous?: boolean;
  readonly waitsFor?: "stream" | "event" | "device";
  /** It keeps a function, and calls it later with its other arguments. */
  readonly callsBack?: boolean;
  /** It goes on using `values` after it has returned, for as long as the handle at `holder` lives, if there is one. */
  readonly stores?: { readonly values: readonly number[]; readonly holder?: number };
  /** It is a macro for `kernel<<<…>>>(…)`, with the kernel as its first argument, and gives no status. */
  readonly isLaunchMacro?: boolean;
  /** It returns what its other rows have it write through its only argument. */
  readonly returnsOutput?: boolean;
  readonly returnsArgument?: number;
  /** The memory that it allocates is filled with zeros. */
  readonly givesZeroed?: boolean;
  /** It gives the same answer when it is asked again. */
  readonly isPure?: boolean;
  /** It puts the status that is its first argument into words. */
  readonly describesStatus?: boolean;
  /** It writes what kind of memory a pointer is to this argument. */
  readonly describesPointer?: number;
  /** An argument that is declared as a pointer to const. */
  readonly constPointer?: number;
  /** `memory`: a host function that reads or writes through its pointers. `address`: it takes a stale pointer too. */
  readonly accesses?: "memory" | "address";
  /** Its status is mostly dropped on purpose. */
  readonly isBestEffort?: boolean;
  /** A teardown that spares the other devices; this call chooses the one that it ends. */
  readonly endsDeviceChosenBy?: string;
}

export interface CallRow extends CallModel {
  readonly names: readonly string[] | RegExp;
}

export interface ResourceKind {
  /** Unique over all libraries. */
  readonly id: string;
  /** As in the middle of a sentence: "device memory", "cuBLAS handle". */
  readonly noun: string;
  /** The handle's C type; `void*` for memory. */
  readonly type: string;
  /** `memory` is any data pointer; `opaque` a typedef of a pointer; `integer` a typedef of an integer; `struct` is neither. */
  readonly representation: "memory" | "opaque" | "integer" | "struct";
  /** Whether a teardown also ends it. */
  readonly livesInContext: boolean;
  /** Where memory lies. `pinned` and `pageable` are the host's. */
  readonly space?: "device" | "managed" | "pinned" | "pageable";
  /** It has a count of references, so that one handle is rightly released several times. */
  readonly isCounted?: boolean;
  /** Other resources live in it, so it is the last to be released. */
  readonly isContext?: boolean;
  readonly acquire: readonly Acquisition[];
  /** Every call that fits, the usual one first. One call may release several kinds. */
  readonly release: readonly Release[];
}

export interface Acquisition {
  readonly name: string;
  /**
   * `out`: written through the pointer at `argument`. `outArray`: several, written to the array there.
   * `result`: returned, null on failure. `subject`: the value passed at `argument` now owes a release (registration, mapping).
   */
  readonly via: "out" | "outArray" | "result" | "subject";
  /** Counted from 0; absent for `result`. */
  readonly argument?: number;
  /** It gives another reference to a handle that was made elsewhere, found through a resource of the kind with this id. */
  readonly recovers?: string;
  /** It is `new`, whose one argument is the object that lowering has made. */
  readonly isOperator?: boolean;
  /** Known to write null when it fails. */
  readonly nullOnFailure?: boolean;
  /** A teardown leaves what this call gives alive, unlike the rest of its kind. */
  readonly outlivesContext?: boolean;
  /** The release to write for this call, where it is not the kind's first. */
  readonly releasedBy?: string;
  /** The arguments of this call that its release takes again, in order, beside the handle (a size, a stream, a library handle). */
  readonly repeats?: readonly number[];
  /** `repeats` for the C++ overloads in which it differs, by their number of arguments. */
  readonly repeatsInOverload?: Readonly<Record<number, readonly number[]>>;
  /** The handle as this call gives it, where that differs from the kind's: `CUdeviceptr` for device memory. */
  readonly handle?: Pick<ResourceKind, "type" | "representation">;
  /** The call fills a struct, and the handle is this member of it. */
  readonly field?: string;
  /** For `subject`: the call takes the handle's address, or an array of handles. */
  readonly byAddress?: boolean;
  /** Met in real code, but not in the headers that the catalog is held against. */
  readonly undeclared?: boolean;
}

export interface Release {
  readonly name: string;
  /** Where the handle goes, counted from 0. */
  readonly argument: number;
  /** How many arguments the call takes, if more than one. */
  readonly arity?: number | "unknown";
  /** Takes the handle's address. */
  readonly byAddress?: boolean;
  /** It is `delete`, which takes no parentheses and needs the object's type. */
  readonly isOperator?: boolean;
  /** Known to succeed on a null handle. */
  readonly nullSafe?: boolean;
  /** The handle's C type in this call, where that differs from the kind's. */
  readonly type?: string;
  /** Met in real code, but not in the headers that the catalog is held against. */
  readonly undeclared?: boolean;
}

export type StateKind = Setting | Bracket;

interface StateCall {
  readonly name: string;
  readonly argument: number;
}

/** A value of the thread or of a handle that code reads, sets and sets back. */
export interface Setting {
  readonly shape: "setting";
  readonly id: string;
  /** As in the middle of a sentence: "the current device". */
  readonly noun: string;
  /** `argument` points to where the value is written. */
  readonly get: readonly StateCall[];
  readonly set: readonly StateCall[];
  /** `argument` points to the new value, and receives the old one. */
  readonly exchange?: readonly StateCall[];
  /** The argument of all these calls that names the handle whose setting it is; absent for the thread's. */
  readonly subject?: number;
}

/** Something that one call opens and another closes. */
export interface Bracket {
  readonly shape: "bracket";
  readonly id: string;
  /** As in the middle of a sentence: "the stream capture". */
  readonly noun: string;
  readonly open: readonly string[];
  readonly close: readonly string[];
  /** The opening calls that are given, after the subject, the handle which the closing one would otherwise make. */
  readonly fillsGiven?: readonly string[];
  /** The argument of these calls that names the handle it is open on; releasing that handle closes it too. */
  readonly subject?: number;
  /** It records what is queued, in place of running it. Memory cannot be released meanwhile. */
  readonly isCapture?: boolean;
  /** The call that abandons it, with `$subject` for the handle: `cudaStreamEndCapture($subject, nullptr)`. */
  readonly abandon: string;
}

/** A call that writes null to `argument` for a status that it does not know. */
export interface ErrorStringLookup {
  readonly name: string;
  readonly argument: number;
}
