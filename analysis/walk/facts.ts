/** The little logic that the walk has: zero or not, equal or not, less or not. */
import { canMatter } from "./memory";
import { isOkName, TESTED_LITERAL, UNREACHED_STATUSES } from "../catalog/language";
import { isFailureName } from "../catalog/lookup";
import { areApart, isLess } from "./order";
import type { State } from "./state";
import {
  bag,
  pointersIn,
  constant,
  isOffset,
  isStatusTerm,
  isVolatile,
  MAX_KEY_LENGTH,
  NONZERO,
  ONE,
  rawOperation,
  UNKNOWN,
  ZERO,
} from "./terms";
import type { Term } from "./terms";

const FOLDS: Readonly<Record<string, (left: number, right: number) => number | boolean>> = {
  "==": (left, right) => left === right,
  "<": (left, right) => left < right,
  "%": (left, right) => (left === 0 ? 0 : left % right),
  "|": (left, right) => left | right,
  "&": (left, right) => left & right,
  "*": (left, right) => (left === 0 || right === 0 ? 0 : NaN),
};

/** Long products are sizes and indices, which are hardly ever tested twice. */
const MAX_PRODUCT_LENGTH = 40;

function isFixed({ kind }: Term): boolean {
  return kind === "constant" || kind === "named";
}

function isTruthValue(term: Term): boolean {
  return term.kind === "operation" ? /^(?:!|==|<|&&|\|\|)$/.test(term.operator) : term.key === "0" || term.key === "1";
}

function isSaved(term: Term): boolean {
  return term.kind === "fresh" && term.origin === "saved";
}

/** A variable that was preset to -1 no longer holds that, or any negative number, once a setting was read into it. */
function isSavedBeside(term: Term, bound: Term, atMost: number): boolean {
  return bound.kind === "constant" && bound.value <= atMost && pointersIn(term).some(isSaved);
}

function not(term: Term): Term {
  if (term.kind === "constant") return term.value ? ZERO : ONE;
  const inner = term.kind === "operation" && term.operator === "!" ? term.operands[0] : undefined;
  return inner?.kind === "operation" && /^(?:!|==|<)$/.test(inner.operator) ? inner : rawOperation("!", [term]);
}

/** Counting goes 0, 1, many, so that a loop soon repeats a state. */
function advance(term: Term, isUpward: boolean): Term {
  if (term.kind === "constant" || term.kind === "nonzero" || term.kind === "unknown") {
    const isCounter = term.kind === "nonzero" || (term.kind === "constant" && term.value >= 0);
    return isUpward && isCounter ? NONZERO : UNKNOWN;
  }
  const base = pointersIn(term)[0] ?? UNKNOWN;
  return term.kind === "bag" ? term : canMatter(base) ? rawOperation("+", [base, UNKNOWN]) : UNKNOWN;
}

/** A wrapper that a value was assigned to is that value, so one that is zero may hold a zero. */
function asksForSuccess(operator: "isOk" | "hasValue", result: Term): Term {
  if (pointersIn(result).some((term) => term.kind === "fresh" && term.origin === "handle")) return ONE;
  if (operator === "hasValue" && result.kind === "fresh" && /^(?:managed|saved)$/.test(result.origin)) return ONE;
  if (operator === "isOk") return result.kind === "named" && isOkName(result.name) ? ONE : not(result);
  return result.kind === "nonzero" ? ONE : result.kind === "constant" ? UNKNOWN : rawOperation(operator, [result]);
}

/** A wrapper that was made by name has an element; one that a value was converted to is that value. */
function contentOf(wrapper: Term, element: Term): Term {
  if (wrapper.kind === "nonzero" || wrapper.kind === "constant") return UNKNOWN;
  if (element.kind !== "initial") return element;
  return wrapper.kind === "initial" ? bag([UNKNOWN, wrapper, element]) : wrapper;
}

/** Builds the operation in one normal form, so that a condition is known again however it is written. */
export function operate(operator: string, operands: readonly Term[]): Term {
  const left = operands[0] ?? UNKNOWN;
  const right = operands[1];
  if (operator === "!") return not(left);
  // Python's `is None`, or an empty `optional`. The walk takes it for zero, but a saved device is there even if it is device 0.
  if (operator === "isNone") return pointersIn(left).some(isSaved) ? ZERO : not(left);
  if (operator === "isOk" || operator === "hasValue") return asksForSuccess(operator, left);
  if (operator === "content") return contentOf(left, right ?? UNKNOWN);
  // Only a status becomes another thing in a class out of sight: a handle there is true if it is set.
  if (operator === "asBool") return isStatusTerm(left) ? rawOperation("bool()", operands) : left;
  if (operator === "either") return bag([UNKNOWN, ...operands]);
  if (operator === "++" || operator === "--") return advance(left, operator === "++");
  if (operator === "-" && !right && left.kind === "constant") return constant(-left.value);
  if (operator === "-" && !right && isStatusTerm(left)) return left;
  if (right && !operator.endsWith("()")) {
    // Outcomes that are gathered, as by `errors += call()` and `ok &= call() == cudaSuccess`.
    if (operator === "+" && isStatusTerm(right) && !canMatter(left)) return operate("|", operands);
    if (operator === "&" && isTruthValue(left) && isTruthValue(right) && !operands.every(isFixed))
      return operate("&&", operands);
    if (operator === "!=") return not(operate("==", operands));
    if (operator === ">") return operate("<", [right, left]);
    if (operator === ">=") return not(operate("<", operands));
    if (operator === "<=") return not(operate("<", [right, left]));
    if (left.kind === "constant" && right.kind === "constant") {
      const value = Number(FOLDS[operator]?.(left.value, right.value));
      if (!Number.isNaN(value)) return constant(value);
      if (operator === "+") return left.value + right.value > 0 ? NONZERO : UNKNOWN;
      return UNKNOWN;
    }
    if (operator === "==") {
      if (left.key === "0" || right.key === "0") return not(left.key === "0" ? right : left);
      if (isFixed(left) !== isFixed(right) ? isFixed(left) : left.key > right.key)
        return rawOperation("==", [right, left]);
    }
    // Counts and sizes are taken not to be negative.
    if (operator === "<" && right.key === "1") return not(left);
    if (operator === "<" && left.kind === "constant" && Number.isInteger(left.value))
      return not(operate("<", [right, constant(left.value + 1)]));
    if (operator === "|" && left.key === "0") return right;
    // A failure with a message streamed into it is still that failure.
    if (operator === "<<" && left.kind !== "constant")
      return left.kind === "named" && isFailureName(left.name) ? left : UNKNOWN;
  }
  const term = rawOperation(operator, operands);
  // A small mask asks for the alignment, and gives no pointer.
  const isLowBits = operator === "&" && right?.kind === "constant" && right.value >= 0 && right.value <= 0xffff;
  if (isOffset(term) && left.kind === "bag") return isLowBits ? UNKNOWN : left;
  if (/^[*/%]$/.test(operator) && term.key.length > MAX_PRODUCT_LENGTH) return UNKNOWN;
  const isNestedOffset = isOffset(term) && isOffset(left);
  if (term.key.length <= MAX_KEY_LENGTH && !(isNestedOffset && left.operands.some(isOffset))) return term;
  return isOffset(term) ? advance(left, true) : UNKNOWN;
}

function isNewObject(state: State, term: Term): boolean {
  return (
    term.kind === "fresh" && (term.origin === "handle" || term.origin === "managed" || state.resources.has(term.key))
  );
}

function isDistinct(state: State, term: Term): boolean {
  if (term.kind === "fresh") return term.origin === "object" || isNewObject(state, term);
  return term.kind === "initial" || term.kind === "address" || isFixed(term);
}

/** That one element has one value says nothing of the next. */
function isSomeElement(term: Term): boolean {
  return term.kind === "bag" || (term.kind === "initial" && term.location.weak === true);
}

/** Tests compare one element after another with a number, and each with another. */
function comparesElement(left: Term, right: Term): boolean {
  return left.kind === "initial" && isSomeElement(left) && right.kind === "constant";
}

function areEqual(state: State, left: Term, right: Term): boolean | undefined {
  if (left.key === right.key && !isVolatile(left)) return isSomeElement(left) ? undefined : true;
  if (isSavedBeside(left, right, -1)) return false;
  if (right.kind === "named" && (left.kind === "named" || UNREACHED_STATUSES.has(right.name))) return false;
  if (comparesElement(left, right)) return undefined;
  const leftTruth = truthOf(state, left);
  const rightTruth = truthOf(state, right);
  if (leftTruth !== undefined && rightTruth !== undefined && !(leftTruth && rightTruth))
    return leftTruth === rightTruth;
  const isOneNew = isNewObject(state, left) || isNewObject(state, right);
  if (isOneNew && isDistinct(state, left) && isDistinct(state, right)) return false;
  if (isSomeElement(left)) return undefined;
  if (areApart(state, left, right)) return false;
  if (!isFixed(right)) return undefined;
  for (const { term, truth } of state.facts.values()) {
    if (!truth || term.kind !== "operation" || term.operator !== "==" || term.operands[0]?.key !== left.key) continue;
    if (term.operands[1]?.kind === right.kind) return term.operands[1].key === right.key;
  }
  return undefined;
}

export function truthOf(state: State, term: Term): boolean | undefined {
  if (term.kind === "constant") return term.value !== 0;
  const known = state.facts.size > 0 ? state.facts.get(term.key)?.truth : undefined;
  if (known !== undefined) return known;
  switch (term.kind) {
    case "named":
      return isFailureName(term.name) || term.name.startsWith(TESTED_LITERAL) || undefined;
    case "nonzero":
    case "address":
    case "closure":
      return true;
    case "nullString":
      return false;
    case "fresh":
      return isNewObject(state, term) || undefined;
    case "bag":
      return truthOfAny(state, term.members);
    case "operation":
      return truthOfOperation(state, term.operator, term.operands[0], term.operands[1]);
    default:
      return undefined;
  }
}

function truthOfAny(state: State, members: readonly Term[]): boolean | undefined {
  for (const member of members) if (isNewObject(state, member)) return true;
  const truth = members[0] && truthOf(state, members[0]);
  for (let at = 1; truth !== undefined && at < members.length; at++)
    if (truthOf(state, members[at] as Term) !== truth) return undefined;
  return truth;
}

function truthOfOperation(state: State, operator: string, left = UNKNOWN, right = UNKNOWN): boolean | undefined {
  if (operator === "==") return areEqual(state, left, right);
  const first = truthOf(state, left);
  if (operator === "!") return first === undefined ? undefined : !first;
  if (operator === "<" && isSavedBeside(left, right, 0)) return false;
  if (operator === "<" && right.key === "0" && (first === false || left.kind === "nonzero" || isNewObject(state, left)))
    return false;
  if (operator === "<") return isSomeElement(left) ? undefined : isLess(state, left, right);
  if (operator === "+") return isNewObject(state, left) || undefined;
  if (operator !== "&&" && operator !== "||" && operator !== "|") return undefined;
  const [decisive, second] = [operator !== "&&", truthOf(state, right)];
  if (first === decisive || second === decisive) return decisive;
  return first === undefined || second === undefined ? undefined : !decisive;
}

/** Adds the fact; false if the state contradicts it. */
export function assume(state: State, term: Term, truth: boolean): boolean {
  const known = truthOf(state, term);
  if (known !== undefined) return known === truth;
  if (term.kind === "operation") {
    const [left = UNKNOWN, right = UNKNOWN] = term.operands;
    const { operator } = term;
    if (operator === "!") return assume(state, left, !truth);
    if (operator === "&&" || operator === "||" || operator === "|") {
      if (truth === (operator === "&&")) return assume(state, left, truth) && assume(state, right, truth);
      if (truthOf(state, left) !== undefined) return assume(state, right, truth);
      if (truthOf(state, right) !== undefined) return assume(state, left, truth);
    }
    if (operator === "==" && !comparesElement(left, right)) {
      const [leftTruth, rightTruth] = [truthOf(state, left), truthOf(state, right)];
      if (rightTruth === false || leftTruth === false)
        return assume(state, rightTruth === false ? left : right, !truth);
      if (truth && rightTruth && !assume(state, left, true)) return false;
      if (truth) forgetNeedlessChange(state, left, right);
    }
    const isAboveZero = operator === "<" && !truth && right.kind === "constant" && right.value > 0;
    if (isAboveZero && !isSomeElement(left) && !assume(state, left, true)) return false;
  }
  if (!isVolatile(term) && term.kind !== "bag") state.learn(term, truth);
  // `if (previous) cuCtxSetCurrent(previous)`: where there was none, the code chooses to leave its own.
  if (!truth && term.kind === "fresh" && term.setting !== undefined) state.changes.delete(term.setting);
  if (truth && term.kind === "fresh" && term.failure) state.fail(term.failure);
  return true;
}

/** `if (previous != device) cudaSetDevice(previous)`: where the two are equal, nothing was changed. */
function forgetNeedlessChange(state: State, left: Term, right: Term): void {
  for (const [saved, other] of [
    [left, right],
    [right, left],
  ] as const) {
    const setting = saved.kind === "fresh" ? saved.setting : undefined;
    if (setting !== undefined && state.changes.get(setting)?.value.key === other.key) state.changes.delete(setting);
  }
}
