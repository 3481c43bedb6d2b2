import { argumentsOf, definesMain, operationsIn, type Local } from "../../../analysis/api/database";
import { isDeviceContainerName } from "../../../analysis/api/models";
import { baseName, descendantsOf, fieldOf, type Span, type SyntaxNode } from "../../../analysis/api/syntax";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";

const NARROW = /^(?:int|unsigned|u?int32_t)$/;

/** How many of its factors are known only at run time, if all have 32 bits. */
function narrowFactors(source: Source, written: SyntaxNode | undefined): number | undefined {
  const node = source.plain(written);
  if (node?.type === "binary_expression" && source.operator(node) === "*") {
    const [left, right] = node.children.map((operand) => narrowFactors(source, operand));
    return left === undefined || right === undefined ? undefined : left + right;
  }
  // A field or an element is mostly a setting, and small.
  if (!node || !/^(?:(?:type_)?identifier|number_literal)$/.test(node.type)) return undefined;
  const type = source.typeOf(node)?.type;
  // Of `long int`, the type keeps only the last word.
  const isLong = source.words(source.local(node)?.declarator?.parent ?? node).includes("long");
  if (type?.indirections !== 0 || !NARROW.test(baseName(type)) || isLong) return undefined;
  return source.constant(node) === undefined ? 1 : 0;
}

/** The parser reads the `rows * columns` of `Type name(rows * columns)` as a parameter that is a pointer. */
function misreadFactors(source: Source, node: SyntaxNode | undefined): SyntaxNode[] | undefined {
  const isMisread = node?.type === "parameter_declaration" && /^\w+\*\w+$/.test(source.text(node));
  return isMisread ? descendantsOf(node).filter(({ type }) => type.endsWith("identifier")) : undefined;
}

function narrowProduct(source: Source, written: SyntaxNode | undefined): SyntaxNode | undefined {
  const node = source.bare(written);
  if (misreadFactors(source, node)?.every((factor) => narrowFactors(source, factor) === 1)) return node;
  if (node?.type !== "binary_expression" || source.operator(node) !== "*") return undefined;
  if ((narrowFactors(source, node) ?? 0) > 1) return node;
  return node.children.map((operand) => narrowProduct(source, operand)).find(Boolean);
}

interface Allocation {
  readonly size: SyntaxNode | undefined;
  readonly span: Span;
  readonly name: string;
}

/** As `Vector<T> name(size)`, or `auto name = Vector<T>(size)`. */
function containerIn(source: Source, { type, declarator, initializers }: Local): Allocation[] {
  const [value] = baseName(type) === "auto" ? initializers : [];
  const maker = value?.type === "call_expression" ? source.text(fieldOf(value, "function")) : undefined;
  const name = maker === undefined ? baseName(type) : (/(\w+)</.exec(maker)?.[1] ?? "");
  if (!declarator || type.indirections > 0 || !isDeviceContainerName(name)) return [];
  const sizes = maker === undefined ? initializers : argumentsOf(value).slice(0, 1);
  return sizes.map((size) => ({ size, span: source.span(declarator), name }));
}

function allocationsIn(source: Source): Allocation[] {
  const calls = operationsIn(source).flatMap(({ action, syntax, node }) =>
    action === "allocate" ? { size: syntax.byteCount, span: node.span, name: node.instruction.name } : [],
  );
  const containers = source.locals.flatMap((local) => containerIn(source, local));
  return [...calls, ...containers];
}

function check(source: Source): Report[] {
  const { project, path, text, cfg } = source.context;
  for (const { size, span, name } of allocationsIn(source)) {
    const product = narrowProduct(source, source.definition(size));
    // A program knows the sizes that it runs with.
    if (!product || definesMain(project, path)) continue;
    if (/\blong\s+(?:unsigned|int)\b/.test(text.slice(cfg.outline.span.start, cfg.outline.body.start))) continue;
    const widen = (first: string): string =>
      project.files.isC(path) ? `(size_t)${first}` : `static_cast<size_t>(${first})`;
    return [
      {
        span: source.span(product),
        symbol: source.text(product),
        message: `${source.quote(product)} is computed in 32 bits, and can overflow before it becomes a size`,
        trace: [{ span, message: `It sizes the memory that ${name} allocates` }],
        planFixes: () =>
          source.rewrite("Widen the first factor", [
            (misreadFactors(source, product) ?? source.factors(product))[0],
            widen,
          ]),
      },
    ];
  }
  return [];
}

export const sizeOverflow: Rule = {
  id: "size-overflow",
  severity: "info",
  summary: "The size of an allocation is multiplied in 32 bits before it is widened.",
  isMildInTests: true,
  check: (code) => code.in("cpp").cfgs(reading(check), launchesOrCalls),
};
