/** The calls of the standard library and of frameworks that throw on ordinary input, or when device memory runs out. */
import { names } from "./libraries/rows";

/** A `precondition` is one that callers mostly see to, so its exception counts only in the function that makes the call. */
export type ThrowCause = "failure" | "precondition";

const TENSOR_FACTORIES =
  /^(?:(?:empty|zeros|ones|full|rand|randn|randint)(?:_like)?|empty_strided|arange|linspace|eye|randperm|tensor|cat|stack)$/;

/** By outermost namespace: its functions and constructors. Of Thrust's algorithms, those that allocate. */
const FUNCTIONS = new Map(
  Object.entries({
    std: /^sto(?:[ilfd]|ll|ul|ull|ld)$/,
    at: TENSOR_FACTORIES,
    torch: TENSOR_FACTORIES,
    thrust:
      /^(?:(?:device|universal)_vector|(?:(?:stable_)?sort|reduce|unique|(?:in|ex)clusive_scan)(?:_by_key)?|transform_reduce|(?:copy|remove|count)_if|(?:stable_)?partition|(?:min|max|minmax)_element)$/,
    rmm: /^device_(?:buffer|uvector|scalar)$/,
    raft: /^make_(?:device|managed|pinned)_(?:matrix|vector|scalar|mdarray)$/,
    cudf: /^(?:make_(?:numeric|fixed_width|fixed_point|timestamp|duration)_column|allocate_like|create_null_mask)$/,
  }),
);

/** By the last name of the class. */
const METHODS = new Map(
  Object.entries({
    Tensor: "contiguous clone cuda cpu to new_empty new_zeros new_ones new_full",
    device_vector: "resize reserve assign push_back",
    device_buffer: "resize reserve",
    device_uvector: "resize reserve",
    GpuMat: "create upload",
  }).map(([type, list]) => [type, names(list)]),
);

export function isThrowingFunction(qualified: readonly string[]): boolean {
  return qualified.length > 1 && FUNCTIONS.get(qualified[0] ?? "")?.test(qualified.at(-1) ?? "") === true;
}

export function isThrowingMethod(type: string, method: string): boolean {
  return METHODS.get(type)?.includes(method) === true;
}

/** `at` of a container, and `value` of an `optional`, which throw if there is no such element. */
export function isCheckedAccess(method: string): boolean {
  return method === "at" || method === "value";
}

/** A method of a container with which code makes sure that an element is there. */
export function ensuresElement(method: string): boolean {
  return /^(?:size|empty|count|contains|find|has_value|begin|resize|assign|insert\w*|push_back|(?:try_)?emplace\w*)$/.test(
    method,
  );
}
