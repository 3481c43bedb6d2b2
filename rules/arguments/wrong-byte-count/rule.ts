import { isTypeParameter, memoryOf, operationAt, operationsIn, type Operation } from "../../../analysis/api/database";
import type { KnownType } from "../../../analysis/api/ir";
import { isByteCountName } from "../../../analysis/api/models";
import { ancestorsOf, baseName, descendantsOf, fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { elementCountsInPython } from "./python";

/** A pointer that the call is given, without its casts. */
interface Side {
  readonly pointer: SyntaxNode;
  readonly element: KnownType | undefined;
}

interface Fault {
  readonly message: string;
  readonly evidence: SyntaxNode;
  readonly note: string;
  readonly fix?: () => Fix[];
}

/** The variable or field that takes a wrapper's result, if the function says what that points to. */
function sideOfResult(source: Source, call: SyntaxNode | undefined): Side[] {
  const isResult = (value: SyntaxNode | undefined): boolean => source.bare(value) === call;
  const local = source.locals.find(({ initializers }) => initializers.some(isResult));
  const assignment = ancestorsOf(call).find((outer) => outer.type === "assignment_expression");
  const assigned = isResult(fieldOf(assignment, "right")) ? fieldOf(assignment, "left") : undefined;
  const declared =
    local?.declarator && descendantsOf(local.declarator).find((part) => source.text(part) === local.name);
  const [pointer, type] = local ? [declared, source.typeOfLocal(local)] : [assigned, source.typeOf(assigned)];
  return pointer && type?.category === "pointer" ? [{ pointer, element: source.types.inner(type) }] : [];
}

function sidesOf(source: Source, { node, action, syntax, returnsMemory }: Operation): Side[] {
  if (returnsMemory) return sideOfResult(source, node.syntax);
  return [syntax.destination, syntax.source].flatMap((written) => {
    const given = source.bare(written);
    const isAllocated = action === "allocate" && source.isAddress(given);
    const pointer = isAllocated ? fieldOf(given, "argument") : given;
    if (!pointer) return [];
    const [type, cast] = [source.typeOf(pointer), source.typeOf(written)];
    const isFlat = type?.category === "pointer" && !(type.type.isArray && type.type.indirections > 1);
    // A cast to another number says what the memory holds for now.
    const isRetyped =
      action !== "allocate" && baseName(cast?.type) !== baseName(type?.type) && baseName(cast?.type) !== "void";
    const isKnown = isFlat && !isRetyped && (action !== "allocate" || isAllocated);
    return { pointer, element: isKnown ? source.types.inner(type) : undefined };
  });
}

function elementSizeOf(source: Source, { pointer }: Side): string {
  const operand = source.isAddress(pointer) ? source.spelling(fieldOf(pointer, "argument")) : undefined;
  const text = source.spelling(pointer);
  return `sizeof(${operand ?? (pointer.type === "binary_expression" ? `*(${text})` : `*${text}`)})`;
}

function otherType(
  source: Source,
  { action }: Operation,
  count: SyntaxNode,
  sides: readonly Side[],
): Fault | undefined {
  const factors = source.factors(count);
  const [size, ...others] = factors.filter(({ type }) => type === "sizeof_expression");
  const [side] = sides;
  const [bytes, ...otherBytes] = sides.map(({ element }) => source.bytesOf(element));
  if (!size || others.length > 0 || !side || !bytes || otherBytes.some((other) => other !== bytes)) return undefined;
  const measured = source.measuredBy(size);
  const measuredBytes = source.bytesOf(measured);
  // Bytes hold anything, but a `bool` is one of its own.
  if (bytes === 1 && baseName(side.element?.type) !== "bool") return undefined;
  const isOther = measuredBytes
    ? measuredBytes !== bytes && measuredBytes > 1
    : bytes === 1 && isTypeParameter(measured);
  // As two halves for a float.
  const isScaled = factors.some(
    (factor) => factor !== size && (source.constant(factor) ?? 0) * (measuredBytes ?? 0) === bytes,
  );
  const isGenerous = action === "allocate" && (measuredBytes ?? Infinity) > bytes;
  if (!isOther || isScaled || isGenerous) return undefined;
  return {
    message: `${source.quote(size)} is not the size of an element of ${source.quote(side.pointer)}`,
    evidence: side.pointer,
    note: `Each of its elements has ${bytes === 1 ? "one byte" : `${bytes} bytes`}`,
    fix: () => source.rewrite("Take the size of an element", [size, () => elementSizeOf(source, side)]),
  };
}

function hasWideElements(source: Source, { element }: Side): boolean {
  return (source.bytesOf(element) ?? 0) > 1 || isTypeParameter(element);
}

/** Where the function takes the same expression for a number of such elements. */
function useAsCount(source: Source, count: SyntaxNode, sides: readonly Side[]): SyntaxNode | undefined {
  const text = source.text(count);
  const isElement = (type: string): boolean => sides.some(({ element }) => baseName(element?.type) === type);
  const method = source.methodCall(count);
  // The size of a string, or of a buffer whose type is not known, may well be in bytes.
  const holds = (side: Side): boolean =>
    hasWideElements(source, side) && source.text(side.pointer) === `${source.text(method?.object)}.data()`;
  if (method?.name === "size" && sides.some(holds)) return count;
  return descendantsOf(source.cfg.body).find((node) => {
    if (node.type === "new_expression") {
      const length = fieldOf(fieldOf(node, "declarator"), "length");
      return source.text(length) === text && isElement(source.text(fieldOf(node, "type")));
    }
    const factors = node.type === "binary_expression" && node.parent?.type !== node.type ? source.factors(node) : [];
    const size = factors.find(({ type }) => type === "sizeof_expression");
    const rest = factors.filter((factor) => factor !== size).map((factor) => source.text(factor));
    return size !== undefined && rest.join("*") === text && isElement(baseName(source.measuredBy(size)?.type));
  });
}

function elementCount(source: Source, written: SyntaxNode, sides: readonly Side[]): Fault | undefined {
  const count = source.bare(written);
  const side = sides.find((one) => hasWideElements(source, one));
  const local = source.local(count);
  if (!count || !side || count.type === "number_literal" || (local && source.changesOf(local).length > 0))
    return undefined;
  const words = [...source.words(count), ...source.words(source.definition(count))];
  const evidence = words.some((word) => word === "sizeof" || isByteCountName(word))
    ? undefined
    : useAsCount(source, count, sides);
  if (!evidence) return undefined;
  const isTerm = written.type !== "binary_expression" || source.operator(written) === "*";
  const scaled = (text: string): string => `${isTerm ? text : `(${text})`} * ${elementSizeOf(source, side)}`;
  return {
    message: `${source.quote(count)} counts elements, but the call takes bytes`,
    evidence,
    note: "It is a number of elements here",
    fix: () => source.rewrite("Multiply by the size of an element", [written, scaled]),
  };
}

/** In bytes, where the function's own constants tell. */
function capacityOf(source: Source, { pointer }: Side): { bytes: number; origin: SyntaxNode } | undefined {
  const memory = memoryOf(source, pointer);
  if (!memory) return undefined;
  const { local, origin, isAutomatic } = memory;
  const type = source.typeOfLocal(local);
  let bytes: number | undefined;
  if (!isAutomatic) {
    const call = source.cfg.nodes.find((node) => node.syntax === origin && operationAt(source, node));
    const initial = local.initializers.filter((value) => source.constant(value) !== 0);
    const isOnce = initial.length + source.changesOf(local).length === 1;
    bytes = call && isOnce ? source.constant(operationAt(source, call)?.syntax.byteCount) : undefined;
  } else if (!local.type.isArray) bytes = source.bytesOf(type);
  else if (local.dimensions.length === 1)
    bytes = (source.constant(local.dimensions[0]) ?? 0) * (source.bytesOf(source.types.inner(type)) ?? 0);
  return bytes ? { bytes, origin } : undefined;
}

function overrun(source: Source, count: SyntaxNode, sides: readonly Side[]): Fault | undefined {
  const bytes = source.constant(count);
  for (const side of bytes ? sides : []) {
    const capacity = capacityOf(source, side);
    if (!bytes || !capacity || bytes <= capacity.bytes) continue;
    const message = `${bytes} bytes are more than the ${capacity.bytes} of ${source.quote(side.pointer)}`;
    return { message, evidence: capacity.origin, note: "It gets its size here" };
  }
  return undefined;
}

function report(source: Source, operation: Operation): Report[] {
  const { node, action, syntax } = operation;
  const count = source.definition(syntax.byteCount);
  if (!syntax.byteCount || !count) return [];
  const sides = sidesOf(source, operation);
  const isWhole = sides.length === (action === "copy" ? 2 : 1);
  const fault =
    (isWhole ? otherType(source, operation, count, sides) : undefined) ??
    elementCount(source, syntax.byteCount, sides) ??
    (action === "allocate" ? undefined : overrun(source, count, sides));
  if (!fault) return [];
  // A variable that holds the size may serve other buffers too.
  const isInPlace = count === source.bare(syntax.byteCount) || fault.evidence !== sides[0]?.pointer;
  return [
    {
      span: node.span,
      symbol: node.instruction.name,
      impact: "high",
      message: `${node.instruction.name}: ${fault.message}`,
      trace: [{ span: source.span(fault.evidence), message: fault.note }],
      planFixes: () => (isInPlace ? (fault.fix?.() ?? []) : []),
    },
  ];
}

export const wrongByteCount: Rule = {
  id: "wrong-byte-count",
  severity: "warning",
  summary: "A size in bytes counts elements, measures another type, or exceeds its buffer.",
  check(code) {
    code.in("cpp").cfgs(
      reading((source) => operationsIn(source).flatMap((one) => report(source, one))),
      launchesOrCalls,
    );
    code.in("python").cfgs(elementCountsInPython);
  },
};
