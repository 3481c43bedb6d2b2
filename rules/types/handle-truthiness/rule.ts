import type { PythonContext } from "../../../analysis/api/database";
import { apiOf, isCall, placeIn } from "../../../analysis/api/ir";
import { isContext } from "../../../analysis/api/models";
import { spelling, storedShape, type NullTest, type Shape } from "../../../analysis/api/python";
import { ancestorsOf, encloses, fieldOf } from "../../../analysis/api/syntax";
import type { Report, Rule } from "../../rule";
import { testAsInteger } from "./fix";

function shapeOf({ project, cfg }: PythonContext, { shape, value }: NullTest): Shape | undefined {
  const place = placeIn(value);
  return shape ?? (place && storedShape(project, cfg, place));
}

/** `is None` rightly asks whether the call failed, unless the answer decides whether to make or choose a context. */
function decidesOnContext({ cfg }: PythonContext, { operand }: NullTest): boolean {
  const statement = ancestorsOf(operand).find(({ type }) => type.endsWith("_statement"));
  const block = fieldOf(statement, "consequence");
  const isNegated = operand.parent !== undefined && spelling(cfg.syntax, operand.parent).endsWith("notNone");
  return cfg.nodes.filter(isCall).some((node) => {
    const kind = apiOf(node)?.acquires[0]?.kind;
    return kind && isContext(kind) && block && !isNegated && encloses(block, node.syntax);
  });
}

const FAULTS = {
  truth: "is true even when it is null",
  zero: "never equals 0, even when it is null",
  none: "is a null handle, not None, when there is none",
} as const;

function report(context: PythonContext, test: NullTest): Report[] {
  const { syntax, notes } = context.cfg;
  const { how, operand } = test;
  const shape = how === "integer" ? undefined : shapeOf(context, test);
  if (how === "integer" || shape?.kind !== "handle" || !shape.nullFrom) return [];
  const isQueried = shape.nullFrom.startsWith("cu") && !shape.nullFrom.endsWith("_t");
  // Where it may be `None`, its truth tells that apart, as it is meant to.
  if (shape.mayBeNone && !isQueried && how !== "zero") return [];
  if (how === "none" && !(isQueried && decidesOnContext(context, test))) return [];
  const written = spelling(syntax, operand);
  if (notes.nullTests.some((other) => other.how === "integer" && spelling(syntax, other.operand) === written))
    return [];
  const symbol = /^[\w.]+$/.test(written) ? written : "";
  return [
    {
      span: syntax.span(operand),
      symbol,
      message: `${symbol ? `Handle \`${symbol}\`` : "The handle"} ${FAULTS[how]}; the test for null is int(${symbol || "handle"}) == 0`,
      trace: [],
      planFixes: () => testAsInteger(context, test, shape),
    },
  ];
}

function check(context: PythonContext): Report[] {
  return context.cfg.notes.nullTests.flatMap((test) => report(context, test));
}

export const handleTruthiness: Rule = {
  id: "handle-truthiness",
  severity: "warning",
  summary: "Python: a handle is tested for truth, but a null handle is true.",
  check: (code) => code.in("python").functions(check),
};
