/** Puts a path into words. */
import type { Exit, PerLanguage, RuleContext, TraceEvent } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import type { Span } from "../../analysis/api/syntax";
import type { TraceStep } from "../finding";

interface Wording {
  readonly throws: string;
  readonly thrown: string;
  /** For an exception whose source has no name. */
  namelessThrow(where: string): string;
}

const WORDING: PerLanguage<Wording> = {
  cpp: { throws: "throws", thrown: "thrown", namelessThrow: (where) => `the exception ${where} is thrown` },
  python: { throws: "raises", thrown: "raised", namelessThrow: (where) => `the call ${where} raises` },
};

export function capitalize(words: string): string {
  // Names of libraries, such as cuBLAS, keep their spelling.
  return /^[a-z]+[A-Z]/.test(words) ? words : words.charAt(0).toUpperCase() + words.slice(1);
}

/** Of the last text, as the findings of a file are worded in a row. */
let lines = { text: "", starts: [0] };

export function lineOf(text: string, { start }: Span): number {
  if (lines.text !== text)
    lines = { text, starts: [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)] };
  return lines.starts.findLastIndex((lineStart) => lineStart <= start) + 1;
}

export function calleeOf({ instruction }: Node): string {
  return instruction.kind === "call" ? instruction.name : "";
}

/** The name that the text spells at the span, which is the macro's where a macro makes the call or the jump. */
function spelledName({ project, facts }: RuleContext, { span, name }: TraceEvent): string {
  const { hasPreprocessor } = project.languageOf(facts.cfg);
  if (name && !hasPreprocessor) return name;
  const spelled = (hasPreprocessor ? /^\w+(?:\(\w+\)(?=\()|(?=\s*\())/ : /^[\w.]+(?=\s*\()/).exec(
    project.files.text.get(span.path)?.slice(span.start, span.end) ?? "",
  )?.[0];
  return spelled === undefined || /^(?:return|throw|raise|assert|yield)$/.test(spelled) ? name : spelled;
}

function encloses(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function describe(context: RuleContext, step: TraceEvent): string {
  const name = spelledName(context, step);
  const { throws, thrown } = WORDING[context.project.languageOf(context.facts.cfg).id];
  switch (step.kind) {
    case "acquires":
      return `${name} acquires it`;
    case "fails":
      return `${name} fails`;
    case "throws":
      return name ? `${name} ${throws}` : `An exception is ${thrown}`;
    case "mayLeave":
      return `${step.name} may throw or return`;
    case "returns":
      return name ? `${name} returns from the function` : "The function returns";
    case "ends":
      return "The function ends";
    case "jumps":
      return name === step.name ? `Control jumps to \`${name}\`` : `${name} jumps to \`${step.name}\``;
    case "catches":
      return "The exception is caught";
    case "overwrites":
      return "The last copy of the handle is overwritten";
  }
}

/** How many callees deep a trace goes. */
const TRACE_DEPTH = 3;

export function traceOf(context: RuleContext, steps: readonly TraceEvent[], depth = 0): TraceStep[] {
  return steps.flatMap((step) => {
    const own = { span: step.span, message: describe(context, step) };
    const inside =
      depth < TRACE_DEPTH ? (step.inner ?? []).filter(({ kind }) => kind !== "returns" && kind !== "ends") : [];
    const inner = traceOf(context, inside, depth + 1);
    return step.kind === "acquires" ? [own, ...inner] : [...inner, own];
  });
}

function holdsFailure({ inner = [] }: TraceEvent): boolean {
  return inner.some((step) => step.kind === "fails" || holdsFailure(step));
}

/** "if the cudaMemcpy on line 10 throws", "when the function returns on line 12". */
export function circumstance(context: RuleContext, { steps, by }: Exit): string {
  const line = (step: TraceEvent): string => `on line ${lineOf(context.text, step.span)}`;
  const { id, hasPreprocessor } = context.project.languageOf(context.facts.cfg);
  const at = steps.findLastIndex(({ kind }) => kind === "fails");
  const [failure, next] = [steps[at], steps[at + 1]];
  const later = steps.slice(at + 1).find(({ kind }) => kind === "throws");
  // The code went on after the failure, and another call threw for a reason of its own.
  const isOvertaken = failure && later && !encloses(later.span, failure.span) && holdsFailure(later);
  if (failure && !isOvertaken) {
    // A check macro makes the call and the throw look like one. Elsewhere the call only fails.
    const isCheckThrow = hasPreprocessor && next?.kind === "throws" && encloses(next.span, failure.span);
    return `if the ${spelledName(context, failure)} ${line(failure)} ${isCheckThrow ? "throws" : "fails"}`;
  }
  const cause =
    later ??
    steps.findLast((step) => step.kind === "returns" && spelledName(context, step)) ??
    steps.find(({ kind }) => kind === "jumps") ??
    steps.at(-1);
  if (!cause && by === "throw") return "when the exception leaves the function";
  if (!cause || cause.kind === "ends") return "when the function ends";
  const name = spelledName(context, cause);
  if (cause.kind === "throws" && cause.node?.syntax?.type === "yield")
    return `if the \`with\` block raises while the generator waits ${line(cause)}`;
  if (cause.kind === "throws") {
    const statement = /^(?:raise|assert)(?=_statement)/.exec(cause.node?.syntax?.type ?? "")?.[0];
    if (statement) return statement === "raise" ? `at the raise ${line(cause)}` : `if the assert ${line(cause)} fails`;
    return `if ${name ? `the ${name} ${line(cause)} ${WORDING[id].throws}` : WORDING[id].namelessThrow(line(cause))}`;
  }
  if (cause.kind === "jumps")
    return name === cause.name ? `after the jump to \`${name}\` ${line(cause)}` : `if the ${name} ${line(cause)} fails`;
  return name && by === "return" ? `if the ${name} ${line(cause)} fails` : `when the function returns ${line(cause)}`;
}
