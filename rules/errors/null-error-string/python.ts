import type { PythonContext } from "../../../analysis/api/database";
import type { SyntaxNode } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import { Source, surround } from "../../../fixes/python/source";
import { calleeOf } from "../../common/traces";
import type { Report } from "../../rule";

function supplyFallback(context: PythonContext, name: SyntaxNode): Fix[] {
  const quote = new Source(context).quoteAt(name);
  const [before, after] = name.parent?.type === "argument_list" ? ["", ""] : ["(", ")"];
  const fallback = `b${quote}unknown error${quote}`;
  const edits = surround(context.cfg.syntax.span(name), before, ` or ${fallback}${after}`);
  return [{ title: 'Fall back to "unknown error"', safety: "safe", edits }];
}

/** Printing `None` does no harm, so only a use that raises counts. */
export function noneNamesIn(context: PythonContext): Report[] {
  const { facts, cfg } = context;
  return facts.nullStrings.flatMap(({ lookup, use }) => {
    const name = cfg.notes.textUses.get(use);
    if (!name) return [];
    const span = cfg.syntax.span(name);
    const symbol = name.type === "identifier" ? cfg.syntax.word(name) : "";
    return {
      span,
      symbol: symbol || calleeOf(lookup),
      message: `${symbol ? `Error string \`${symbol}\`` : "The error string"} is None if ${calleeOf(lookup)} does not know the code`,
      trace: [
        { span: lookup.span, message: `${calleeOf(lookup)} gives None for an unknown code` },
        { span, message: "Using it raises, which hides the error that was to be named" },
      ],
      planFixes: () => supplyFallback(context, name),
    };
  });
}
