import { symbolOf, type NullStringUse, type RuleContext } from "../../../analysis/api/database";
import { listedFunction } from "../../../analysis/api/models";
import type { Macro } from "../../../analysis/api/syntax";
import { calleeOf } from "../../common/traces";
import type { Report, Rule } from "../../rule";
import { supplyFallback } from "./fix";
import { noneNamesIn } from "./python";

function report(context: RuleContext, found: NullStringUse): Report {
  const { facts } = context;
  const { lookup, use, argument } = found;
  const { instruction } = use;
  const value =
    instruction.kind === "call"
      ? instruction.arguments[argument]
      : instruction.kind === "return"
        ? instruction.value
        : undefined;
  const span = value?.kind === "read" && value.syntax ? facts.cfg.syntax.span(value.syntax) : use.span;
  const symbol = symbolOf(lookup.instruction.kind === "call" ? lookup.instruction.arguments.at(-1) : undefined);
  return {
    span,
    symbol,
    message: `Error string \`${symbol}\` is null if ${calleeOf(lookup)} does not know the code`,
    trace: [
      {
        span: lookup.span,
        message: `${calleeOf(lookup)} writes null for an unknown code, and while the process exits`,
      },
      { span, message: instruction.kind === "return" ? "It is returned with no test" : "It is used with no test" },
    ],
    planFixes: () => supplyFallback(context, found, span),
  };
}

function check(context: RuleContext): Report[] {
  // One repair serves all the uses of a lookup, so only the first is reported.
  const uses = context.facts.nullStrings.toSorted((one, other) => one.use.index - other.use.index);
  return uses
    .filter((use, at) => uses.findIndex(({ lookup }) => lookup === use.lookup) === at)
    .map((use) => report(context, use));
}

function looksUpErrorString({ body }: Macro): boolean {
  return body.some(({ kind, text }) => kind === "name" && listedFunction(text)?.errorString !== undefined);
}

export const nullErrorString: Rule = {
  id: "null-error-string",
  severity: "warning",
  summary: "An error string may be null where it is used.",
  check: (code) => {
    code.in("cpp").functions(check);
    code.in("cpp").macros(check, looksUpErrorString);
    code.in("python").functions(noneNamesIn);
  },
};
