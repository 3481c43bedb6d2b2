import { namedType } from "./declarators";
import type { Macro } from "./directives";
import { namesIn, type FunctionOutline } from "./outline-types";

/** A macro's definition as a function, so that a fault in it is found once, where it is spelled. */
export function outlineOfMacro(macro: Macro): FunctionOutline | undefined {
  const [first, last] = [macro.body[0], macro.body.at(-1)];
  if (!first || !last) return undefined;
  const type = namedType("auto");
  return {
    name: macro.name,
    scope: [],
    enclosingClass: undefined,
    nameSpan: macro.span,
    span: macro.span,
    returnType: type,
    parameters: (macro.parameters ?? []).map((name) => ({ name, type, hasInitializer: false, isStatic: false })),
    variadic: macro.variadic,
    initializers: undefined,
    body: { path: macro.span.path, start: first.start, end: last.end },
    mentions: namesIn(macro.body),
    size: macro.body.length,
    specifiers: new Set(["#define"]),
    isInternal: true,
    unusual: macro.unusual,
  };
}
