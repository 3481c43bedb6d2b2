import { isTypeParameter, operationsIn, type Operation } from "../../../analysis/api/database";
import { takesSymbolByReference } from "../../../analysis/api/models";
import { baseName, fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { repeatsOneByte } from "./bytes";
import { wrongFillsInPython } from "./python";

interface Fault {
  readonly argument: SyntaxNode;
  readonly message: string;
  readonly note: string;
  readonly fix?: () => Fix[];
}

function missingAddress(source: Source, { action, syntax, isWrapped }: Operation): Fault | undefined {
  const cast = action === "allocate" && !isWrapped ? source.castOf(source.plain(syntax.destination)) : undefined;
  const argument = source.bare(cast?.operand);
  const type = source.typeOf(argument);
  if (!argument || source.isAddress(argument) || type?.type.indirections !== 1 || type.type.isArray) return undefined;
  // A pointer to something as wide as a pointer may point to where the result belongs.
  const holdsNoPointer =
    /^(?:float|double)$/.test(baseName(type.type)) || source.bytesOf(source.types.inner(type)) === 4;
  const local = source.local(argument);
  const isUnset =
    local?.role === "local" &&
    source.changesOf(local).length === 0 &&
    local.initializers.every((value) => source.constant(value) === 0);
  if (!holdsNoPointer && !isUnset) return undefined;
  return {
    argument,
    message: `is given ${source.quote(argument)} in place of its address`,
    note: "The cast hides that the `&` is missing",
    fix: () => source.rewrite("Pass its address", [argument, (name) => `&${name}`]),
  };
}

function addressOfSymbol(source: Source, { api, syntax, isWrapped }: Operation): Fault | undefined {
  const argument = source.plain(syntax.symbol);
  const symbol = source.isAddress(argument) ? fieldOf(argument, "argument") : undefined;
  const isCpp = !source.project.files.isC(source.context.path);
  if (!argument || symbol?.type !== "identifier" || isWrapped || !isCpp || !takesSymbolByReference(api))
    return undefined;
  return {
    argument,
    message: `takes the symbol itself, and fails for ${source.quote(argument)}`,
    note: "This is a temporary on the host, which names no symbol",
    fix: () => source.rewrite("Pass the symbol", [argument, () => source.spelling(symbol)]),
  };
}

function addressOfVector(source: Source, { action, syntax }: Operation): Fault | undefined {
  if (action !== "copy") return undefined;
  const vectorAt = (pointer: SyntaxNode | undefined): SyntaxNode | undefined => {
    const object = source.isAddress(pointer) ? source.plain(fieldOf(pointer, "argument")) : undefined;
    const type = source.typeOf(object)?.type;
    return type?.name.join("::") === "std::vector" && type.indirections === 0 && !type.isArray ? object : undefined;
  };
  const argument = [syntax.destination, syntax.source].map((side) => source.bare(side)).find(vectorAt);
  const vector = vectorAt(argument);
  if (!argument || !vector) return undefined;
  return {
    argument,
    message: `is given the address of the vector ${source.quote(vector)}, not that of its elements`,
    note: "A vector holds only pointers to its elements",
    fix: () =>
      vector.type === "pointer_expression"
        ? []
        : source.rewrite("Pass its elements", [argument, () => `${source.spelling(vector)}.data()`]),
  };
}

function swappedFill(source: Source, { syntax: { value, byteCount } }: Operation): Fault | undefined {
  if (!value || !byteCount || !source.isLiteralZero(byteCount) || source.constant(value) === 0) return undefined;
  const [first, second] = [source.spelling(value), source.spelling(byteCount)];
  return {
    argument: byteCount,
    message: "fills no bytes: its value and its count are swapped",
    note: "This is the count",
    fix: () => source.rewrite("Swap the value and the count", [value, () => second], [byteCount, () => first]),
  };
}

function wideFill(source: Source, { syntax: { value, byteCount, destination } }: Operation): Fault | undefined {
  if (!value || !byteCount) return undefined;
  const constant = source.constant(value);
  const [type, element] = [source.typeOf(value), source.types.inner(source.typeOf(source.bare(destination)))];
  // A template's type, or a real: only its zero is made of equal bytes.
  const name = baseName(type?.type);
  const isElement = name === baseName(element?.type) && (/^(?:float|double)$/.test(name) || isTypeParameter(type));
  const isWide =
    constant === undefined
      ? isElement && source.local(value)?.role === "parameter"
      : !repeatsOneByte(constant) || (constant !== 0 && source.text(value).includes("."));
  if (!isWide) return undefined;
  return {
    argument: value,
    message: `writes only the low byte of ${source.quote(value)}, to every byte`,
    note: "This is no byte",
  };
}

function report(source: Source, operation: Operation): Report[] {
  const { node } = operation;
  const fault = [missingAddress, addressOfSymbol, addressOfVector, swappedFill, wideFill]
    .map((find) => find(source, operation))
    .find(Boolean);
  if (!fault) return [];
  return [
    {
      span: node.span,
      symbol: node.instruction.name,
      message: `${node.instruction.name} ${fault.message}`,
      trace: [{ span: source.span(fault.argument), message: fault.note }],
      planFixes: fault.fix,
    },
  ];
}

export const wrongArgument: Rule = {
  id: "wrong-argument",
  severity: "error",
  summary: "An argument compiles, but cannot be what the call needs.",
  check(code) {
    code.in("cpp").cfgs(
      reading((source) => operationsIn(source).flatMap((one) => report(source, one))),
      launchesOrCalls,
    );
    code.in("python").cfgs(wrongFillsInPython);
  },
};
