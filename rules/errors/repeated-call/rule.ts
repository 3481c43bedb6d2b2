import { mayWrapCall, wrappedCallsIn, type FileContext, type WrappedCall } from "../../../analysis/api/database";
import { reachable, valuesIn, variableIn, type Cfg, type Node, type Variable } from "../../../analysis/api/ir";
import { outlineOfMacro, type Macro, type Span } from "../../../analysis/api/syntax";
import type { Report, Rule } from "../../rule";
import { keepStatus } from "./fix";
import { isRetry, isSurelyIdle } from "./retry";

/** How many of the files that include a header are searched for a use of its macro. */
const MAX_USERS = 40;

interface Repetition {
  readonly first: Span;
  readonly second: Span;
  /** Nothing suggests that a later evaluation is meant as another try. */
  readonly isSurelyIdle: boolean;
  /** The macro also tries the call again, so one status cannot stand for all evaluations. */
  readonly hasRetry: boolean;
}

/** Where some path evaluates the parameter for the first and the second time. */
function repetitionOf(cfg: Cfg, parameter: Variable): Repetition | undefined {
  const uses = cfg.nodes.flatMap((node): { node: Node; token: number; span: Span }[] =>
    valuesIn(node.instruction).flatMap((value) =>
      value.kind === "read" && value.syntax && variableIn(value) === parameter
        ? { node, token: value.syntax.first, span: cfg.syntax.token(value.syntax.first).spelled }
        : [],
    ),
  );
  uses.sort((one, other) => one.token - other.token);
  for (const first of uses) {
    const later = reachable(first.node);
    // A repetition inside another macro is that macro's fault.
    const again = uses.filter(({ node, span }) => span.start > first.span.start && later.has(node));
    const second = again.find(({ node }) => !isRetry(first.node, node));
    // A retry starts anew, and its own status may be described by a third evaluation.
    if (!second || again.some(({ node, token }) => token < second.token && isRetry(first.node, node))) continue;
    const hasRetry = uses.some((one) => uses.some((other) => one.token < other.token && isRetry(one.node, other.node)));
    const isIdle = again.every(({ node }) => isSurelyIdle(first.node, node));
    return { first: first.span, second: second.span, isSurelyIdle: isIdle, hasRetry };
  }
  return undefined;
}

function usesOf({ project, path }: FileContext, macro: Macro, position: number): WrappedCall[] {
  const { files } = project;
  const users = new Set([path]);
  for (const user of users) for (const file of files.includers.get(user)) if (users.size < MAX_USERS) users.add(file);
  return [...users]
    .filter((file) => mayWrapCall(project, file, macro.name))
    .flatMap((file) => wrappedCallsIn(project, file))
    .filter(({ wrapper, position: at }) => wrapper === macro.name && at === position)
    .filter(({ span }) => project.macros.choice(span.path, macro.name, span.start).candidates.includes(macro));
}

function report(context: FileContext, macro: Macro, name: string, position: number): Report[] {
  const { body } = macro;
  if (body.filter(({ text }, at) => text === name && body[at - 1]?.text !== "#").length < 2) return [];
  const uses = usesOf(context, macro, position);
  const [use] = uses;
  const outline = use && outlineOfMacro(macro);
  const cfg = outline && context.project.cfg(outline);
  const parameter = cfg?.parameters[position];
  const repetition = cfg && parameter && repetitionOf(cfg, parameter);
  if (!use || !repetition) return [];
  return [
    {
      span: repetition.second,
      symbol: macro.name,
      message: `${macro.name} evaluates \`${name}\` again here, so the ${use.api.library.isRocm ? "HIP" : "CUDA"} call that it is given is made twice`,
      trace: [
        { span: use.span, message: `${macro.name} is given a call of ${use.callee}` },
        { span: repetition.first, message: "The call is made" },
        { span: repetition.second, message: "It is made again" },
      ],
      planFixes: () => (repetition.hasRetry ? [] : keepStatus(context, macro, name, use, repetition.isSurelyIdle)),
    },
  ];
}

function check(context: FileContext): Report[] {
  return [...context.project.files.directives.get(context.path).macros.values()]
    .flat()
    .flatMap((macro) => macro.parameters?.flatMap((name, at) => report(context, macro, name, at)) ?? []);
}

export const repeatedCall: Rule = {
  id: "repeated-call",
  severity: "warning",
  summary: "A check macro makes a CUDA call twice.",
  check: (code) => code.in("cpp").declarations(check),
};
