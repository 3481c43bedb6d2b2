import { placeOf, read } from "../../../ir/cfg";
import { fieldOf, type SyntaxNode } from "../../../syntax/parser";
import type { Builder } from "./builder";
import type { Typed } from "./expression";
import { lowerStatement } from "./statement";

/**
 * A macro that is `[&] { … }()` is lowered in place, so that the calls in its arguments are the function's own.
 * Undefined, with nothing emitted, for any other lambda, and for one that holds statements of the function's text.
 */
export function lowerMacroLambda(builder: Builder, lambda: SyntaxNode): Typed | undefined {
  const { syntax } = builder.cfg;
  const body = fieldOf(lambda, "body");
  if (!body || !syntax.token(lambda.first).macro) return undefined;
  const tokens = syntax.tokensOf(lambda);
  const head = tokens.slice(0, body.first - lambda.first).reduce((start, { text }) => start + text, "");
  if (!/^\[[&=]?\](?:\(\))?(?:->\w+)?$/.test(head) || tokens.some(({ text, macro }) => text === ";" && !macro))
    return undefined;
  const [outer, earlier] = [builder.returnTarget, builder.temporaries.splice(0)];
  const target = { node: builder.node(), depth: builder.depth, result: placeOf(builder.temporary()) };
  builder.returnTarget = target;
  lowerStatement(builder, body);
  builder.returnTarget = outer;
  builder.temporaries.push(...earlier);
  builder.add(target.node);
  return { value: read(target.result) };
}
