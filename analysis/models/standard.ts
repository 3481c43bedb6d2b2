/** The C++ standard library and those that follow it, as tables from a name to the model that lowering applies. */
import { names } from "./libraries/rows";
import { isFailureName } from "./naming";

/** From rows of names. */
function table<Model extends string>(rows: Readonly<Record<Model, string>>): ReadonlyMap<string, Model> {
  const entries = Object.entries(rows) as [Model, string][];
  return new Map(entries.flatMap(([model, list]) => names(list).map((name) => [name, model])));
}

/** The namespace in which libcu++ has a `std` of its own. It comes with the toolkit, and so is mostly unresolved. */
export const LIBCUDACXX: readonly string[] = ["cuda"];

/** Their functions only borrow, unless a row says more. */
const NAMESPACES = new Set(names("std thrust cub hipcub rocprim fmt spdlog"));

/** The functions with a model in the frameworks whose other functions may do anything. */
const OF_FRAMEWORKS: ReadonlyMap<string, StandardFunction> = new Map([
  ["at::from_blob", "wrapMemory"],
  ["torch::from_blob", "wrapMemory"],
  ["cv::error", "throw"],
]);

/** A name that tells of the strides or the options of a tensor. */
export function isTensorOption(name: string): boolean {
  return /^(?:TensorOptions|IntArrayRef|\w*(?:[oO]ptions?|[oO]pts|[sS]trides?)_?|dtype|device|k(?:CUDA|CPU|Byte|Half|Long|Double|Bool|(?:U?Int|B?Float)\d*))$/.test(
    name,
  );
}

/** What it gives goes on using the memory that it is given. */
export function wrapsMemory(name: string): boolean {
  return standardFunction(name) === "wrapMemory";
}

const FUNCTIONS = {
  cast: "static_cast reinterpret_cast const_cast bit_cast",
  dynamicCast: "dynamic_cast",
  /** Only with one argument: `std::move` is also an algorithm. */
  identity: "move forward launder as_const device_pointer_cast raw_pointer_cast device_ptr begin data",
  first: "assume_aligned construct_at start_lifetime_as to_address string_view __builtin_expect",
  third: "align",
  address: "addressof ref",
  element: "get",
  tuple: "make_pair make_tuple forward_as_tuple",
  struct: "make_cudaPitchedPtr",
  any: "make_any",
  optional: "make_optional",
  unique: "make_unique",
  shared: "make_shared",
  exchange: "exchange",
  swap: "swap",
  readLine: "getline",
  fill: "fill fill_n",
  throw: "rethrow_exception throw_with_nested",
  forEach: "for_each",
  /** It puts its other arguments into its first. */
  store: "atomic_store atomic_store_explicit atomic_exchange atomic_exchange_explicit atomic_init",
  /** It makes a tensor of memory, which that owns only if it is given a deleter. */
  wrapMemory: "from_blob",
  keep: "atomic_compare_exchange_strong atomic_compare_exchange_weak thread jthread async bind function any call_once invoke apply",
} as const;

export type StandardFunction = keyof typeof FUNCTIONS;

const functions = table(FUNCTIONS);

/** These mean the same with no namespace before them. */
const UNQUALIFIED = new Set<StandardFunction | undefined>(["cast", "dynamicCast", "unique", "shared", "struct"]);

const CONSTRUCTED = new Set(names("unique_ptr shared_ptr vector array pair tuple optional span"));

export function standardFunction(name: string): StandardFunction | undefined {
  return functions.get(name);
}

/** The model of a call by its qualified name; undefined if it is no standard function, as a constructor is not. */
export function standardCall(qualified: readonly string[]): StandardFunction | "borrow" | undefined {
  const name = qualified.at(-1) ?? "";
  const model = functions.get(name);
  if (qualified.length === 2 && OF_FRAMEWORKS.has(qualified.join("::"))) return OF_FRAMEWORKS.get(qualified.join("::"));
  const [outer = "", ...inner] = qualified[0] === LIBCUDACXX[0] ? qualified.slice(1) : qualified;
  const isStandard = NAMESPACES.has(outer) && inner.length > 0;
  if (!isStandard && !UNQUALIFIED.has(model) && !name.startsWith("__builtin_")) return undefined;
  if (CONSTRUCTED.has(name)) return undefined;
  return inner.includes("views") ? "first" : (model ?? (/free|delete/.test(name) ? "keep" : "borrow"));
}

/** An algorithm that copies the elements of the range that its first argument starts. */
export function copiesElements(name: string): boolean {
  return /^(?:uninitialized_)?(?:copy|move|transform)(?:_n|_if)?$/.test(name);
}

const VIEW_MAKERS = new Set(names("span string_view views device_ptr device_pointer_cast"));

/** What it gives is taken for the pointer that it is given. */
export function makesView(name: string): boolean {
  return VIEW_MAKERS.has(name);
}

const METHODS = {
  get: "get",
  base: "base",
  release: "release",
  reset: "reset",
  element: "at front back top value",
  iterator: "data begin cbegin rbegin crbegin find",
  end: "end cend rend crend",
  size: "size",
  empty: "empty",
  add: "push push_back push_front emplace emplace_hint try_emplace insert_or_assign",
  /** Its arguments make one element. */
  emplace: "emplace_back emplace_front",
  insert: "insert",
  assign: "assign",
  resize: "resize",
  moveElements: "swap splice splice_after merge extract",
  transfer: "read write",
} as const;

export type StandardMethod = keyof typeof METHODS;

const methods = table(METHODS);

export function standardMethod(name: string): StandardMethod | undefined {
  return methods.get(name);
}

/** `thrust::cuda::par.on(stream)`, by the first name of the expression and that of the method. */
export function isExecutionPolicy(first: string, method: string): boolean {
  return first === "thrust" && method === "on";
}

export interface StandardType {
  readonly category?: "unique" | "shared" | "container" | "string" | "tuple";
  /** The template argument whose objects it destroys. */
  readonly owns?: number;
  /** It is taken for the pointer that it is made from. */
  readonly isView?: boolean;
  /** A range-based `for` visits its elements. */
  readonly isSequence?: boolean;
  readonly startsEmpty?: boolean;
  /** It holds a value, or tells why it has none. */
  readonly isWrapper?: boolean;
  /** Its constructor copies the range that it is given. */
  readonly copiesRange?: boolean;
  readonly isStream?: boolean;
}

const CONTAINER = { category: "container" } as const;

const TYPE_ROWS: Readonly<Record<string, StandardType>> = {
  unique_ptr: { category: "unique", owns: 0 },
  shared_ptr: { category: "shared", owns: 0 },
  "vector deque list": { ...CONTAINER, owns: 0, isSequence: true, startsEmpty: true },
  array: { ...CONTAINER, owns: 0, isSequence: true },
  "map unordered_map": { ...CONTAINER, owns: 1 },
  "queue stack set multiset multimap unordered_set unordered_multiset unordered_multimap": CONTAINER,
  // Other libraries give the name `device_ptr` to a pointer that owns.
  "span thrust::device_ptr": { ...CONTAINER, isView: true },
  optional: { ...CONTAINER, owns: 0, isWrapper: true, startsEmpty: true },
  Optional: { isWrapper: true, startsEmpty: true },
  "expected Expected StatusOr ErrorOr Result": { isWrapper: true },
  "string string_view": { category: "string" },
  "pair tuple": { category: "tuple" },
  "thrust::device_vector thrust::host_vector thrust::universal_vector": { copiesRange: true },
  "istream ostream iostream fstream ifstream ofstream stringstream istringstream ostringstream": { isStream: true },
};

const types = new Map(Object.entries(TYPE_ROWS).flatMap(([list, row]) => names(list).map((name) => [name, row])));
const NO_TYPE: StandardType = {};

/** By its last name, or by both where a row has two. */
export function standardType(type: { readonly name: readonly string[] } | undefined): StandardType {
  if (!type) return NO_TYPE;
  const { name } = type;
  return types.get(name.at(-1) ?? "") ?? (name.length === 2 ? types.get(name.join("::")) : undefined) ?? NO_TYPE;
}

/** The conventions of `optional`, `expected`, and the status objects of Abseil, TensorFlow and Arrow. */
export const RESULTS = {
  /** Matches the start of an expression that makes an empty one. */
  empty: /^[({]?(?:\w+::)*(?:nullopt\b|none\b|(?:make_?)?unexpected[({<])/i,
  hasContent: "has_value",
  content: new Set(names("value value_or Value ValueOrDie ValueUnsafe MoveValueUnsafe")),
  success: "OkStatus",
  isFailureFactory: (scope: string, name: string): boolean =>
    scope === "errors" || (scope === "absl" && isFailureName(name)),
} as const;

/** An object that any function can name. */
export function isStandardObject(name: string): boolean {
  return /^(?:std(?:err|out)|errno|c(?:err|out|log)|endl|flush|hex|dec|__\w+)$/.test(name);
}
