/** What Python's own library, ctypes, NumPy and a few frameworks do with the handles that they are given. */

export type FunctionEffect =
  | "exits"
  | "raises"
  /** It calls the function that it is given later, with the other arguments. */
  | "defers"
  /** The same, once its first argument is gone, which it does not keep. */
  | "defersUntilGone"
  /** It gives its second argument as it is. */
  | "casts"
  /** It gives the same address in another type. */
  | "converts"
  /** It gives a reference through which C can write to its argument. */
  | "refers"
  /** It gives an object that reads the memory at that address, or works on that stream, and does not own it. */
  | "views"
  /** The same, unless a third argument names an owner. */
  | "viewsUnlessOwned"
  /** The same, with the address among its arguments. */
  | "viewsAny"
  /** It gives a container with the same elements; `listsItems` keeps their positions, and `zips` puts them into tuples. */
  | "copiesElements"
  | "listsItems"
  | "zips"
  /** It gives a container of its arguments. */
  | "holdsArguments"
  | "borrows";

export type MethodEffect =
  | "defers"
  | "borrows"
  /** The object remembers an address, so that is a mere loan only if the object is the function's own. */
  | "remembers"
  /** It raises on `None`; `recodes` also gives text. */
  | "readsText"
  | "recodes"
  | "givesAddress"
  | "givesView"
  | "adds"
  | "addsAll"
  | "addsAndGives"
  | "givesElement"
  | "givesElements"
  | "givesPairs"
  | "keepsNothing";

type Rows<Effect> = readonly (readonly [Effect, RegExp])[];

/** By dotted name. The first row that matches counts. */
const FUNCTIONS: Rows<FunctionEffect> = [
  ["exits", /^(?:sys\.exit|os\.(?:_exit|abort)|builtins\.(?:exit|quit))$/],
  ["raises", /^pytest\.(?:skip|fail|xfail)$/],
  ["defers", /^(?:atexit\.register|functools\.partial|builtins\.setattr)$/],
  ["defersUntilGone", /^weakref\.finalize$/],
  ["casts", /^typing\.cast$/],
  ["converts", /^(?:ctypes\.(?:c_\w+|addressof)|numpy\.u?int(?:p|64))$/],
  ["holdsArguments", /^ctypes\.Array$/],
  ["refers", /^ctypes\.(?:byref|pointer)$/],
  ["views", /^(?:cupy\.cuda\.(?:memory\.|stream\.)?(?:ExternalStream|MemoryPointer)|torch\.cuda\.ExternalStream)$/],
  ["views", /^cuda\.core\.(?:experimental\.)?Stream\.from_handle$/],
  ["viewsUnlessOwned", /^cuda\.core\.(?:experimental\.)?Buffer\.from_handle$/],
  ["viewsAny", /^(?:(?:numpy|cupy)\.ndarray|cupy\.cuda\.(?:memory\.)?UnownedMemory|tensorrt\.Weights)$/],
  ["borrows", /^cuda\.core\.(?:experimental\.)?launch$/],
  ["views", /^(?:numpy\.(?:frombuffer|ctypeslib\.as_array)|ctypes\.cast|builtins\.memoryview)$/],
  ["listsItems", /^builtins\.(?:list|tuple)$/],
  ["zips", /^builtins\.(?:enumerate|zip)$/],
  ["copiesElements", /^builtins\.(?:set|frozenset|sorted|reversed|iter|dict|filter)$/],
  ["copiesElements", /^(?:numpy\.(?:as)?array|collections\.(?:deque|defaultdict|OrderedDict)|itertools\.chain)$/],
  // A name that nothing defines is no built-in for certain, so these are listed.
  ["borrows", /^builtins\.(?:abs|all|any|bin|bool|bytearray|bytes|callable|divmod|float|format|hasattr|hash|hex)$/],
  ["borrows", /^builtins\.(?:id|int|isinstance|len|open|pow|print|range|repr|round|str)$/],
  ["borrows", /^torch\.distributed\.(?:all_gather|broadcast|gather|send)_object/],
  ["borrows", /^(?:contextlib|math|time|logging|warnings|struct|os\.path|numpy\.testing)\./],
  ["borrows", /^ctypes\.(?:string_at|memmove|memset|sizeof)$/],
];

/** By name alone, on any object. */
const METHODS: Rows<MethodEffect> = [
  ["defers", /^(?:callback|push|enter_context|push_async_callback|add(?:Class|Module)?Cleanup|addfinalizer)$/],
  ["borrows", /^(?:debug|info|warning|warn|error|exception|critical|format|join|write|assert[A-Z]\w*)$/],
  // TensorRT's execution context.
  ["borrows", /^execute(?:_async(?:_v[23])?|_v2)?$/],
  [
    "remembers",
    /^set_(?:(?:input_|output_)?tensor_address|device_memory|input_consumed_event|(?:named_)?weights|optimization_profile_async)$/,
  ],
  ["recodes", /^(?:decode|encode)$/],
  ["readsText", /^(?:r?strip|split|lower|upper|startswith|endswith|replace)$/],
  ["givesAddress", /^(?:getPtr|createRef|as_c_void_p)$/],
];

/** By name alone, on an object that may be a container. */
const CONTAINER_METHODS: Rows<MethodEffect> = [
  ["adds", /^(?:append(?:left)?|add|insert|put)$/],
  ["addsAll", /^(?:extend|update)$/],
  ["addsAndGives", /^setdefault$/],
  ["givesElement", /^(?:pop(?:left|item)?|get)$/],
  ["givesElements", /^(?:values|keys|copy)$/],
  ["givesPairs", /^items$/],
  ["keepsNothing", /^(?:clear|reverse|sort|remove|discard|index|count)$/],
];

/** On what a binding has acquired: hip-python's `DeviceArray` gives itself. */
const HANDLE_METHODS: Rows<MethodEffect> = [["givesView", /^configure$/]];

const VIEW_METHODS: Rows<MethodEffect> = [
  ["keepsNothing", /^(?:copy|tobytes|tolist|fill|sum|astype|flatten|sync|synchronize|record|wait|wait_event)$/],
  ["borrows", /^copy_(?:to|from)\w*$/],
  ["givesView", /^(?:reshape|view|ravel|squeeze|transpose)$/],
];

function effectIn<Effect>(rows: Rows<Effect>, name: string): Effect | undefined {
  return rows.find(([, pattern]) => pattern.test(name))?.[0];
}

export function functionEffect(name: string): FunctionEffect | undefined {
  return effectIn(FUNCTIONS, name);
}

/** An `object` is known to be neither a view nor a container. */
export function methodEffect(
  name: string,
  receiver: "view" | "handle" | "container" | "object",
): MethodEffect | undefined {
  const own = { view: VIEW_METHODS, handle: HANDLE_METHODS, container: CONTAINER_METHODS, object: [] }[receiver];
  return effectIn(METHODS, name) ?? effectIn(own, name);
}

/** TensorRT's execution context takes its scratch memory so. It never releases that, and no one can read it back. */
export function isWriteOnly(object: string, attribute: string): boolean {
  return attribute === "device_memory" && /context$/i.test(object);
}

/** The attributes that lead from an array to the address of its memory. */
export const ADDRESS_FIELD = /^(?:ctypes|data|ptr)$/;

/** ctypes' way to a view, which any of its types has. */
export const VIEW_AT_ADDRESS = "from_address";

/** One of these times a number is the type of an array. */
export const SCALAR_TYPE = /^ctypes\.c_(?:void_p|size_t|u?int64|u?longlong)$/;
export const ARRAY_TYPE = "ctypes.Array";

/** What `from ctypes import *` gives that matters here. */
export const CTYPES_NAME = /^(?:c_\w+|byref|pointer|cast|addressof|sizeof|CDLL|cdll)$/;

/** The attribute of a ctypes function that is called with each of its results. */
export const RESULT_HOOK = "errcheck";

/** The types of which a tuple is an instance, and those of which a status may be. */
export const TUPLE_TYPES = /\.(?:tuple|Sequence|Iterable)$/;
export const STATUS_BASES = /^builtins\.int$|^enum\./;

/** Context managers that end an exception, and those of them with which a test expects one. */
export const SWALLOWS_EXCEPTION = /^(?:suppress|raises|assertRaises\w*)$/;
export const EXPECTS_EXCEPTION = /^(?:raises|assertRaises\w*)$/;

/** The methods that end an object's life, the likeliest first. */
export const TEARDOWNS: readonly RegExp[] = [
  /^close$/,
  /^_?(?:free|destroy|release|clean_?up|dispose|tear_?down|finali[sz]e|shutdown|terminate)$/i,
  /^__exit__$/,
  /^__del__$/,
];

/** Bases that add nothing to what a class owns or does. */
export const INERT_BASE = /^(?:builtins\.object|abc\.\w+|typing(?:_extensions)?\.\w+|contextlib\.Abstract\w+)$/;

/** Decorators that leave a function's calls as they are. Any other may cache its result, or change it. */
export const TRANSPARENT_DECORATORS: ReadonlySet<string> = new Set([
  "staticmethod",
  "classmethod",
  "property",
  "override",
  "final",
  "register",
]);

/** The decorator that gives a class an `__init__` which stores its arguments. */
export const DATACLASS = "dataclass";

/** The decorators of functions that a compiler turns into kernels. */
export const KERNEL_DECORATORS: readonly string[] = ["jit", "kernel"];

/** The built-in exceptions whose base is not `Exception`. */
export const EXCEPTION_BASES: Readonly<Record<string, string>> = {
  KeyError: "LookupError",
  IndexError: "LookupError",
  NotImplementedError: "RuntimeError",
  RecursionError: "RuntimeError",
  FileNotFoundError: "OSError",
  FileExistsError: "OSError",
  PermissionError: "OSError",
  TimeoutError: "OSError",
  ModuleNotFoundError: "ImportError",
  OverflowError: "ArithmeticError",
  ZeroDivisionError: "ArithmeticError",
};
