/** The little logic that the executor has: zero or not, equal or not, less or not. */
import { TESTED_LITERAL, UNREACHED_STATUSES } from "../models/language";
import { isFailureName, isOkName } from "../models/naming";
import { areApart, isLess } from "./order";
import type { State } from "./state";
import {
  canMatter,
  constant,
  isOffset,
  isStatusValue,
  isVolatile,
  MAX_KEY_LENGTH,
  NONZERO,
  ONE,
  pointersIn,
  rawOperation,
  UNKNOWN,
  valueSet,
  ZERO,
  type SymbolicValue,
} from "./symbolic-values";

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

function isFixed({ kind }: SymbolicValue): boolean {
  return kind === "constant" || kind === "named";
}

function isTruthValue(symbolic: SymbolicValue): boolean {
  return symbolic.kind === "operation"
    ? /^(?:!|==|<|&&|\|\|)$/.test(symbolic.operator)
    : symbolic.key === "0" || symbolic.key === "1";
}

function isSaved(symbolic: SymbolicValue): boolean {
  return symbolic.kind === "conjured" && symbolic.origin === "saved";
}

/** A variable that was preset to -1 no longer holds that, or any negative number, once a setting was read into it. */
function isSavedBeside(symbolic: SymbolicValue, bound: SymbolicValue, atMost: number): boolean {
  return bound.kind === "constant" && bound.value <= atMost && pointersIn(symbolic).some(isSaved);
}

function not(symbolic: SymbolicValue): SymbolicValue {
  if (symbolic.kind === "constant") return symbolic.value ? ZERO : ONE;
  const inner = symbolic.kind === "operation" && symbolic.operator === "!" ? symbolic.operands[0] : undefined;
  return inner?.kind === "operation" && /^(?:!|==|<)$/.test(inner.operator) ? inner : rawOperation("!", [symbolic]);
}

/** Counting goes 0, 1, many, so that a loop soon repeats a state. */
function advance(symbolic: SymbolicValue, isUpward: boolean): SymbolicValue {
  if (symbolic.kind === "constant" || symbolic.kind === "nonzero" || symbolic.kind === "unknown") {
    const isCounter = symbolic.kind === "nonzero" || (symbolic.kind === "constant" && symbolic.value >= 0);
    return isUpward && isCounter ? NONZERO : UNKNOWN;
  }
  const base = pointersIn(symbolic)[0] ?? UNKNOWN;
  return symbolic.kind === "valueSet" ? symbolic : canMatter(base) ? rawOperation("+", [base, UNKNOWN]) : UNKNOWN;
}

/** A wrapper that a value was assigned to is that value, so one that is zero may hold a zero. */
function asksForSuccess(operator: "isOk" | "hasValue", result: SymbolicValue): SymbolicValue {
  if (pointersIn(result).some((symbolic) => symbolic.kind === "conjured" && symbolic.origin === "handle")) return ONE;
  if (operator === "hasValue" && result.kind === "conjured" && /^(?:managed|saved)$/.test(result.origin)) return ONE;
  if (operator === "isOk") return result.kind === "named" && isOkName(result.name) ? ONE : not(result);
  return result.kind === "nonzero" ? ONE : result.kind === "constant" ? UNKNOWN : rawOperation(operator, [result]);
}

/** A wrapper that was made by name has an element; one that a value was converted to is that value. */
function contentOf(wrapper: SymbolicValue, element: SymbolicValue): SymbolicValue {
  if (wrapper.kind === "nonzero" || wrapper.kind === "constant") return UNKNOWN;
  if (element.kind !== "initial") return element;
  return wrapper.kind === "initial" ? valueSet([UNKNOWN, wrapper, element]) : wrapper;
}

/** Builds the operation in one normal form, so that a condition is known again however it is written. */
export function operate(operator: string, operands: readonly SymbolicValue[]): SymbolicValue {
  const left = operands[0] ?? UNKNOWN;
  const right = operands[1];
  if (operator === "!") return not(left);
  // Python's `is None`, or an empty `optional`. The executor takes it for zero, but a saved device is there even if it is device 0.
  if (operator === "isNone") return pointersIn(left).some(isSaved) ? ZERO : not(left);
  if (operator === "isOk" || operator === "hasValue") return asksForSuccess(operator, left);
  if (operator === "content") return contentOf(left, right ?? UNKNOWN);
  // Only a status becomes another thing in an unresolved class: a handle there is true if it is set.
  if (operator === "asBool") return isStatusValue(left) ? rawOperation("bool()", operands) : left;
  if (operator === "either") return valueSet([UNKNOWN, ...operands]);
  if (operator === "++" || operator === "--") return advance(left, operator === "++");
  if (operator === "-" && !right && left.kind === "constant") return constant(-left.value);
  if (operator === "-" && !right && isStatusValue(left)) return left;
  if (right && !operator.endsWith("()")) {
    // Outcomes that are gathered, as by `errors += call()` and `ok &= call() == cudaSuccess`.
    if (operator === "+" && isStatusValue(right) && !canMatter(left)) return operate("|", operands);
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
  const symbolic = rawOperation(operator, operands);
  // A small mask asks for the alignment, and gives no pointer.
  const isLowBits = operator === "&" && right?.kind === "constant" && right.value >= 0 && right.value <= 0xffff;
  if (isOffset(symbolic) && left.kind === "valueSet") return isLowBits ? UNKNOWN : left;
  if (/^[*/%]$/.test(operator) && symbolic.key.length > MAX_PRODUCT_LENGTH) return UNKNOWN;
  const isNestedOffset = isOffset(symbolic) && isOffset(left);
  if (symbolic.key.length <= MAX_KEY_LENGTH && !(isNestedOffset && left.operands.some(isOffset))) return symbolic;
  return isOffset(symbolic) ? advance(left, true) : UNKNOWN;
}

function isNewObject(state: State, symbolic: SymbolicValue): boolean {
  return (
    symbolic.kind === "conjured" &&
    (symbolic.origin === "handle" || symbolic.origin === "managed" || state.owned(symbolic) !== undefined)
  );
}

function isDistinct(state: State, symbolic: SymbolicValue): boolean {
  if (symbolic.kind === "conjured") return symbolic.origin === "object" || isNewObject(state, symbolic);
  return symbolic.kind === "initial" || symbolic.kind === "address" || isFixed(symbolic);
}

/** That one element has one value says nothing of the next. */
function isSomeElement(symbolic: SymbolicValue): boolean {
  return symbolic.kind === "valueSet" || (symbolic.kind === "initial" && symbolic.location.weak === true);
}

/** Tests compare one element after another with a number, and each with another. */
function comparesElement(left: SymbolicValue, right: SymbolicValue): boolean {
  return left.kind === "initial" && isSomeElement(left) && right.kind === "constant";
}

function areEqual(state: State, left: SymbolicValue, right: SymbolicValue): boolean | undefined {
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
  for (const { symbolic, truth } of state.constraints.values()) {
    if (!truth || symbolic.kind !== "operation" || symbolic.operator !== "==" || symbolic.operands[0]?.key !== left.key)
      continue;
    if (symbolic.operands[1]?.kind === right.kind) return symbolic.operands[1].key === right.key;
  }
  return undefined;
}

export function truthOf(state: State, symbolic: SymbolicValue): boolean | undefined {
  if (symbolic.kind === "constant") return symbolic.value !== 0;
  const known = state.constraints.size > 0 ? state.constraints.get(symbolic.key)?.truth : undefined;
  if (known !== undefined) return known;
  switch (symbolic.kind) {
    case "named":
      return isFailureName(symbolic.name) || symbolic.name.startsWith(TESTED_LITERAL) || undefined;
    case "nonzero":
    case "address":
    case "closure":
      return true;
    case "null":
      return false;
    case "conjured":
      return isNewObject(state, symbolic) || undefined;
    case "valueSet":
      return truthOfAny(state, symbolic.members);
    case "operation":
      return truthOfOperation(state, symbolic.operator, symbolic.operands[0], symbolic.operands[1]);
    default:
      return undefined;
  }
}

function truthOfAny(state: State, members: readonly SymbolicValue[]): boolean | undefined {
  for (const member of members) if (isNewObject(state, member)) return true;
  const truth = members[0] && truthOf(state, members[0]);
  for (let at = 1; truth !== undefined && at < members.length; at++)
    if (truthOf(state, members[at] as SymbolicValue) !== truth) return undefined;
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

/** Adds the constraint; false if the state contradicts it. */
export function assume(state: State, symbolic: SymbolicValue, truth: boolean): boolean {
  const known = truthOf(state, symbolic);
  if (known !== undefined) return known === truth;
  if (symbolic.kind === "operation") {
    const [left = UNKNOWN, right = UNKNOWN] = symbolic.operands;
    const { operator } = symbolic;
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
    }
    const isAboveZero = operator === "<" && !truth && right.kind === "constant" && right.value > 0;
    if (isAboveZero && !isSomeElement(left) && !assume(state, left, true)) return false;
  }
  if (!isVolatile(symbolic) && symbolic.kind !== "valueSet") state.constrain(symbolic, truth);
  for (const checker of state.listeners.assume) checker.assume(state, symbolic, truth);
  if (truth && symbolic.kind === "conjured" && symbolic.failure) state.fail(symbolic.failure);
  return true;
}
