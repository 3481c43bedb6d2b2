/** What Python's own library, ctypes and NumPy do with the handles that they are given. */
import { NONZERO, UNKNOWN } from "../../../ir/cfg";
import { variableIn } from "../../../ir/search";
import type { SyntaxNode } from "../../../syntax/parser";
import { functionAt, memberAt, statusTypeAt, statusTypeName } from "../bindings";
import { external, externalName, type Shape } from "../shapes";
import { allOf, type Arguments } from "./arguments";
import { NONE_OPERAND, TEXT_OPERAND, UNKNOWN_OPERAND, type Builder, type Operand } from "./builder";
import { borrow, keep, useAsText } from "./call";
import { constant, intendedStatus, negate, truthOf } from "./conditions";
import { addElements, containerOf, elementIn, entryOf, isFilled, tupleOf, valueOf } from "./tuples";
import { operandFor } from "./variables";

const ENDS_PROCESS = /^(?:sys\.exit|os\.(?:_exit|abort)|builtins\.(?:exit|quit))$/;
const RAISES = /^pytest\.(?:skip|fail|xfail)$/;
/** They call the function that they are given later, with the other arguments. */
const DEFERS = /^(?:atexit\.register|weakref\.finalize|functools\.partial|builtins\.setattr)$/;
const DEFERRING_METHOD =
  /^(?:callback|push|enter_context|push_async_callback|add(?:Class|Module)?Cleanup|addfinalizer)$/;
/** They give the same address in another type. */
const CONVERTS = /^(?:ctypes\.(?:c_\w+|byref|addressof)|numpy\.u?int(?:p|64)|typing\.cast)$/;
const VIEWS = /^(?:numpy\.(?:frombuffer|ctypeslib\.as_array)|ctypes\.(?:cast|pointer)|builtins\.memoryview)$/;
const COPIES_ELEMENTS =
  /^(?:builtins\.(?:list|tuple|set|frozenset|sorted|reversed|iter|enumerate|zip|dict|filter)|numpy\.(?:as)?array|collections\.(?:deque|defaultdict|OrderedDict)|itertools\.chain)$/;
const BORROWS =
  /^(?:builtins\.(?!map$|getattr$|vars$|exec$|eval$|next$|type$)|(?:contextlib|math|time|logging|warnings|struct|os\.path|numpy\.testing)\.|ctypes\.(?:string_at|memmove|memset|sizeof)$)/;
const BORROWING_METHOD = /^(?:debug|info|warning|warn|error|exception|critical|format|join|write|assert[A-Z]\w*)$/;
const TENSOR_RT_RUNS = /^execute(?:_async(?:_v[23])?|_v2)$/;
const TENSOR_RT_SETS =
  /^set_(?:(?:input_|output_)?tensor_address|device_memory|input_consumed_event|optimization_profile_async)$/;
const TEXT_METHOD = /^(?:decode|encode|r?strip|split|lower|upper|startswith|endswith|replace)$/;

/** Undefined where the shape does not tell. */
function isInstance(shape: Shape | undefined, type: Operand): boolean | undefined {
  if (type.items) {
    const answers = type.items.map((item) => isInstance(shape, item));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }
  const name = externalName(type.shape);
  const library = statusTypeAt(name);
  // A status that may be of several libraries is taken to be of the first that is asked about.
  if (library) return shape && shape.kind === "status" && (shape.library ?? library) === library;
  if (shape?.mayBeNone) return undefined;
  if (shape?.kind === "tuple") return /\.(?:tuple|Sequence|Iterable)$/.test(name);
  if (shape?.kind === "status") return /^builtins\.int$|^enum\./.test(name) ? undefined : name ? false : undefined;
  return undefined;
}

function callBuiltIn(
  builder: Builder,
  name: string,
  [first, second]: readonly Operand[],
  syntax: SyntaxNode,
): Operand | undefined {
  if (!first) return undefined;
  const written = first.syntax ?? syntax;
  switch (name) {
    case "int": {
      const { value, shape, nameIt } = intendedStatus(builder, first, written, "counted", syntax);
      return { value, shape: shape?.kind === "status" ? shape : undefined, nameIt };
    }
    case "bool":
      return { value: negate(negate(truthOf(builder, first, builder.isInHelper ? syntax : written))) };
    case "len":
      useAsText(builder, first, name, syntax);
      if (first.shape?.kind === "tuple")
        return { value: first.items || !first.shape.isOpen ? constant(first.shape.items.length) : UNKNOWN };
      return first.shape?.kind === "container" ? { value: isFilled(first) } : undefined;
    case "isinstance": {
      const answer = second && isInstance(first.shape, second);
      return answer === undefined ? undefined : { value: constant(answer) };
    }
    case "type": {
      const type = first.shape?.kind === "status" && first.shape.library && statusTypeName(first.shape.library);
      return type ? operandFor(external(type), UNKNOWN) : undefined;
    }
    case "hasattr":
      return first.shape?.kind === "status" && second?.value.kind === "named" && second.value.name === '"value"'
        ? { value: constant(true) }
        : undefined;
    case "str":
    case "bytes":
      if (second || name === "bytes") useAsText(builder, first, name, syntax);
      return TEXT_OPERAND;
    default:
      return undefined;
  }
}

/** A callback that the bindings only lend the handle to, such as a synchronisation, takes nothing over. */
function defer(builder: Builder, given: readonly Operand[], syntax: SyntaxNode): Operand {
  const api = given.map(({ shape }) => functionAt(externalName(shape))?.api).find(Boolean);
  if (!api || api.releases.length > 0) keep(builder, given, syntax);
  return { value: NONZERO };
}

/** Undefined if nothing is known of the function with this dotted name. */
export function callStandard(
  builder: Builder,
  name: string,
  given: Arguments,
  syntax: SyntaxNode,
): Operand | undefined {
  const operands = allOf(given);
  const short = name.slice(name.lastIndexOf(".") + 1);
  const first = (name === "typing.cast" ? operands[1] : operands[0]) ?? NONE_OPERAND;
  if (ENDS_PROCESS.test(name) || RAISES.test(name)) {
    if (RAISES.test(name)) builder.raise(undefined, syntax);
    else builder.emit({ kind: "terminate" }, syntax);
    return UNKNOWN_OPERAND;
  }
  if (DEFERS.test(name)) return defer(builder, operands, syntax);
  if (name === "typing.cast") return first;
  if (CONVERTS.test(name)) return { value: valueOf(builder, first) };
  if (VIEWS.test(name)) return { value: valueOf(builder, first), shape: { kind: "view" } };
  if (COPIES_ELEMENTS.test(name)) {
    if (first.items && /^(?:tuple|list)$/.test(short))
      return tupleOf(first.items, first.shape?.kind === "tuple" && first.shape.isOpen);
    const elements = [...given.positional.map((operand) => elementIn(operand, builder)), ...given.named.values()];
    return {
      ...containerOf(builder, elements, syntax),
      isFlattened: /^(?:enumerate|zip)$/.test(short) || first.isFlattened,
    };
  }
  const builtIn = name.startsWith("builtins.") ? callBuiltIn(builder, short, given.positional, syntax) : undefined;
  // A name that nothing defines is no built-in for certain.
  const isKnown = BORROWS.test(name) && (!name.startsWith("builtins.") || BUILT_INS.has(short));
  return (
    builtIn ?? (isKnown || memberAt(name)?.member.includes(".") ? borrow(builder, short, operands, syntax) : undefined)
  );
}

const BUILT_INS = new Set(
  "abs all any bin bool bytearray bytes callable divmod float format hasattr hash hex id int isinstance len open pow print range repr round str".split(
    " ",
  ),
);

/** A method that is known by its name alone. `object` is absent for a function of a module. */
export function callStandardMethod(
  builder: Builder,
  object: Operand | undefined,
  name: string,
  given: Arguments,
  syntax: SyntaxNode,
): Operand | undefined {
  const operands = allOf(given);
  const [first] = operands;
  if (name === "from_address" && first) return { value: valueOf(builder, first), shape: { kind: "view" } };
  if (!object) return undefined;
  if (DEFERRING_METHOD.test(name) && first) return defer(builder, operands, syntax);
  // A TensorRT context remembers an address, so that is a mere loan only if the context is the function's own.
  const isOwn = variableIn(object.value)?.role === "local" || builder.activation.definition.locals.kind === "module";
  if (TENSOR_RT_RUNS.test(name) || (TENSOR_RT_SETS.test(name) && isOwn)) return borrow(builder, name, operands, syntax);
  if (BORROWING_METHOD.test(name)) return borrow(builder, name, operands, syntax);
  if (TEXT_METHOD.test(name)) {
    useAsText(builder, object, name, syntax);
    return /^(?:de|en)code$/.test(name) ? TEXT_OPERAND : UNKNOWN_OPERAND;
  }
  if (name === "getPtr") return { value: object.value };
  if (object.shape?.kind === "view")
    return /^(?:copy|tobytes|tolist|fill|sum)$/.test(name) ? UNKNOWN_OPERAND : undefined;
  if (object.shape?.kind === "instance" || object.items) return undefined;
  const { value } = object;
  if (/^(?:append(?:left)?|add|insert|put|setdefault|extend|update)$/.test(name)) {
    const isMany = name === "extend" || name === "update";
    const holder = object.syntax && builder.syntax.token(object.syntax.last);
    if (holder?.kind === "name") for (const operand of operands) operand.nameIt?.(holder.text);
    addElements(
      builder,
      value,
      isMany ? [...given.positional.map((one) => elementIn(one, builder)), ...given.named.values()] : operands,
      syntax,
    );
    return name === "setdefault" ? elementIn(object, builder) : NONE_OPERAND;
  }
  if (/^(?:pop(?:left|item)?|get)$/.test(name))
    return { value: builder.hold(entryOf(builder, object, first).value, syntax) };
  if (/^(?:values|keys|items|copy)$/.test(name)) return { value, isFlattened: name === "items" };
  return /^(?:clear|reverse|sort|remove|discard|index|count)$/.test(name) ? UNKNOWN_OPERAND : undefined;
}
