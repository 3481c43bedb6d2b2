import {
  extentsOf,
  isTensor,
  lastErrorChecksIn,
  launchesIn,
  takesTensor,
  type Launch,
} from "../../../analysis/api/database";
import { withLambdas } from "../../../analysis/api/ir";
import { isBatchExtent } from "../../../analysis/api/models";
import { descendantsOf, type SyntaxNode } from "../../../analysis/api/syntax";
import { reading, spellsLaunch, type Source } from "../../common/expressions";
import type { Report, Rule, Selector } from "../../rule";
import { testsBefore } from "../tested";

/** The `n` of `(n + 7) / 8` and `(n + size - 1) / size`. */
function roundedUp(source: Source, quotient: SyntaxNode): SyntaxNode | undefined {
  const [sum, divisor] = [source.plain(quotient.children[0]), quotient.children[1]];
  const [left, right] = sum?.type === "binary_expression" ? sum.children : [];
  const inner = source.plain(left);
  if (source.operator(sum) === "-" && source.text(right) === "1" && source.operator(inner) === "+")
    return source.text(inner?.children[1]) === source.text(divisor) ? inner?.children[0] : undefined;
  return source.operator(sum) === "+" && (source.constant(right) ?? NaN) + 1 === source.constant(divisor)
    ? left
    : undefined;
}

/** The expressions from the extent back to the size of a tensor's batch, with which it is zero. */
function wayToBatch(source: Source, written: SyntaxNode | undefined): SyntaxNode[] | undefined {
  const node = source.definition(written);
  if (!written || !node) return undefined;
  if (node.type === "binary_expression") {
    const inner = source.operator(node) === "/" ? wayToBatch(source, roundedUp(source, node)) : undefined;
    return inner && [written, ...inner];
  }
  const tensor = descendantsOf(node)
    .map((part) => source.local(part))
    .find(Boolean);
  const isBatch =
    tensor?.role === "parameter" &&
    isTensor(source.project, source.cfg.outline, tensor.type) &&
    isBatchExtent(source.words(node).slice(1).join(""));
  return isBatch ? [written, node] : undefined;
}

function report(source: Source, launch: Launch): Report[] {
  const way = wayToBatch(source, extentsOf(source, launch.grid)?.[0]);
  const batch = way?.at(-1);
  if (!way || !batch) return [];
  const names = [...way, launch.grid].map((node) => source.text(source.bare(node)));
  const testsForZero = (test: SyntaxNode): boolean =>
    source.words(test).includes("0") && /[=<>!]=?[01]\b|^\(!/.test(source.text(test));
  const isTested = (test: SyntaxNode): boolean =>
    testsForZero(test) ||
    descendantsOf(test).some((part) => names.includes(source.text(part)) && part.parent?.type !== "binary_expression");
  const { project, cfg } = source;
  const isChecked = withLambdas(project.readableCfg(cfg.outline)).some(
    (part) => lastErrorChecksIn(project, part).length > 0,
  );
  if (isChecked || testsBefore(source, launch.node.syntax).some(isTested)) return [];
  return [
    {
      span: launch.node.span,
      symbol: launch.name,
      cause: cfg.outline.name,
      message: `An empty batch gives ${launch.name} a grid of no blocks. Nothing checks the launch, so a later operator gets its error`,
      trace: [{ span: source.span(batch), message: "This is zero for an empty tensor" }],
    },
  ];
}

const selects: Selector = (file, outline) =>
  !outline.isInternal && takesTensor(file.project, outline) && spellsLaunch(file, outline);

export const emptyLaunch: Rule = {
  id: "empty-launch",
  severity: "info",
  summary: "An operator's grid is zero for an empty tensor, and the failed launch goes unnoticed.",
  isMildInTests: true,
  check: (code) =>
    code.in("cpp").cfgs(
      reading((source) => launchesIn(source).flatMap((launch) => report(source, launch))),
      selects,
    ),
};
