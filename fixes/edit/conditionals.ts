/** Which builds compile a place in a file. */
import { lex, readConditional, type Conditional } from "../../analysis/api/syntax";

/** The `#if` conditions around a place, each with the value that it must have. */
export type Conditions = ReadonlyMap<string, boolean>;

interface Directive {
  readonly start: number;
  readonly role: Conditional["role"];
  /** Of the text that follows it. */
  readonly conditions: Conditions;
}

const NO_CONDITIONS: Conditions = new Map();

/** The fixes of one file are planned in a row, and ask thousands of times. */
let last: { readonly text: string; readonly directives: readonly Directive[] } | undefined;

function given(conditions: Conditions, test: readonly string[], value: boolean): Conditions {
  const isNegated = test.length === 2 && test[0] === "!";
  return test.length === 0
    ? conditions
    : new Map(conditions).set(test.slice(Number(isNegated)).join(" "), value !== isNegated);
}

function directivesIn(text: string): readonly Directive[] {
  if (last?.text === text) return last.directives;
  const groups: { readonly outside: Conditions; untaken: Conditions }[] = [];
  let conditions = NO_CONDITIONS;
  const directives = lex(text, { only: "directive" }).flatMap(({ text: directive, start }) => {
    const { role, test = [] } = readConditional(directive) ?? {};
    if (!role) return [];
    if (role === "if") groups.push({ outside: conditions, untaken: conditions });
    const group = role === "endif" ? groups.pop() : groups.at(-1);
    if (group) {
      conditions = role === "endif" ? group.outside : given(group.untaken, test, true);
      group.untaken = given(group.untaken, test, false);
    }
    return { start, role, conditions };
  });
  last = { text, directives };
  return directives;
}

/** How the `#if` nesting changes over a stretch of text: whether it leaves the branch it starts in, and where it ends. */
export function nestingOver(text: string, start: number, end: number): { leavesBranch: boolean; depth: number } {
  let [leavesBranch, depth] = [false, 0];
  for (const { start: at, role } of directivesIn(text)) {
    if (at < start || at >= end) continue;
    if (role === "if") depth++;
    else leavesBranch ||= depth <= 0;
    if (role === "endif") depth--;
  }
  return { leavesBranch, depth };
}

export function conditionsAt(text: string, offset: number): Conditions {
  return directivesIn(text).findLast(({ start }) => start < offset)?.conditions ?? NO_CONDITIONS;
}

/** Whether the text at `start` is compiled whenever the text at `end` is. */
export function isCompiledWith(text: string, start: number, end: number): boolean {
  const known = conditionsAt(text, end);
  return [...conditionsAt(text, start)].every(([test, value]) => known.get(test) === value);
}

/** Whether the analysis takes the text at `start` for compiled with that at `end` only because it reads CUDA's host build. */
export function isAssumedWith(text: string, start: number, end: number): boolean {
  const known = conditionsAt(text, end);
  const isFixed = (test: string): boolean =>
    /[a-z]/i.test(test) && readConditional(`#if ${test}`)?.certain !== undefined;
  return [...conditionsAt(text, start)].some(([test, value]) => known.get(test) !== value && isFixed(test));
}

/** Whether no build compiles both places. */
export function excludeEachOther(text: string, one: number, other: number): boolean {
  const known = conditionsAt(text, other);
  return [...conditionsAt(text, one)].some(([test, value]) => known.get(test) === !value);
}
