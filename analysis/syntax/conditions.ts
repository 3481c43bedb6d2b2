import { isNeverSet, isRocmSetting } from "../models/dialects/vendors";
import { closing } from "./brackets";
import { lex, type Token } from "./lexer";

/** One `#if`, `#elif`, `#else` or `#endif`. */
export interface Conditional {
  readonly role: "if" | "elif" | "else" | "endif";
  /** The condition's tokens, with `defined(X)` and `#ifdef X` both written as `X`. */
  readonly test: readonly string[];
  /** Its value in every host build for CUDA or ROCm, if that is fixed. */
  readonly certain: boolean | undefined;
  /** Likewise, for CUDA alone. */
  readonly forCuda: boolean | undefined;
  /** Its value in the usual build: Linux, GCC, a current CUDA toolkit. It ranks definitions, and never removes code. */
  readonly usual: boolean | undefined;
}

type Knowledge = (name: string) => number | undefined;

const CURRENT_TOOLKIT = 13000;

const certainly: Knowledge = (name) => (name === "false" || isNeverSet(name) ? 0 : undefined);

const withCuda: Knowledge = (name) => (isRocmSetting(name) ? 0 : certainly(name));

const usually: Knowledge = (name) => {
  if (/^_*(?:WIN32|WIN64|MSC_VER|APPLE|ANDROID|clang|NDEBUG|DOXYGEN\w*)_*$/.test(name)) return 0;
  if (/^(?:__GNUC__|__CUDACC_VER_MAJOR__)$/.test(name)) return 13;
  if (/^(?:__linux__|__unix__|__CUDACC__|__NVCC__|__EXCEPTIONS|__cpp_exceptions)$/.test(name)) return 1;
  if (/^(?:HAVE|USE|WITH|ENABLE)_CUDA$/.test(name)) return 1;
  if (/^CUDA(?:RT)?_VERSION$/.test(name)) return CURRENT_TOOLKIT;
  return name === "__cplusplus" ? 201703 : withCuda(name);
};

const COMPARISONS: Readonly<Record<string, (left: number, right: number) => boolean>> = {
  "==": (left, right) => left === right,
  "!=": (left, right) => left !== right,
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};

/** Longer conditions are taken as unknown, which bounds the recursion below. */
const MAX_CONDITION_TOKENS = 200;

function splitAt(test: readonly string[], wanted: (text: string) => boolean): number {
  let depth = 0;
  return test.findIndex((text) => {
    depth += text === "(" ? 1 : text === ")" ? -1 : 0;
    return depth === 0 && wanted(text);
  });
}

function evaluate(test: readonly string[], known: Knowledge): number | undefined {
  for (const wanted of [(text: string) => text === "||", (text: string) => text === "&&", isComparison]) {
    const at = splitAt(test, wanted);
    if (at < 0) continue;
    const operator = test[at] ?? "";
    const sides = [evaluate(test.slice(0, at), known), evaluate(test.slice(at + 1), known)];
    if (operator === "||" && sides.some(Boolean)) return 1;
    if (operator === "&&" && sides.includes(0)) return 0;
    const [left, right] = sides;
    if (left === undefined || right === undefined) return undefined;
    return Number(COMPARISONS[operator]?.(left, right) ?? operator === "&&");
  }
  const [first = ""] = test;
  if (first === "!") {
    const operand = evaluate(test.slice(1), known);
    return operand === undefined ? undefined : Number(!operand);
  }
  if (first === "(" && splitAt(test, (text) => text === ")") === test.length - 1) {
    return evaluate(test.slice(1, -1), known);
  }
  if (test.length !== 1) return undefined;
  return /^\d/.test(first) ? parseInt(first) : known(first);
}

function isComparison(text: string): boolean {
  return Object.hasOwn(COMPARISONS, text);
}

const OPERATOR_WORDS = new Map(Object.entries({ and: "&&", or: "||", not: "!" }));

/** Drops `defined`, and makes one name of a call such as `__has_include(<x.h>)`. */
function simplify(tokens: readonly Token[]): string[] {
  const test: string[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const operator = OPERATOR_WORDS.get(token.text);
    if (operator) {
      test.push(operator);
    } else if (token.kind === "name" && tokens[at + 1]?.text === "(") {
      const close = Math.max(at + 1, closing(tokens, at + 1));
      const words = tokens.slice(token.text === "defined" ? at + 2 : at, close).map(({ text }) => text);
      test.push(words.join("_").replace(/\W/g, "_"));
      at = close;
    } else if (token.text !== "defined") {
      test.push(token.text);
    }
  }
  return test;
}

const CONDITIONAL = /^#\s*(?:(if|elif)(n?def)?|(else|endif))\b/;

export function roleOf(directive: string): Conditional["role"] | undefined {
  const match = CONDITIONAL.exec(directive);
  return (match?.[1] ?? match?.[3]) as Conditional["role"] | undefined;
}

export function readConditional(directive: string): Conditional | undefined {
  const match = CONDITIONAL.exec(directive);
  if (!match) return undefined;
  const role = (match[1] ?? match[3]) as Conditional["role"];
  if (match[3]) return { role, test: [], certain: true, forCuda: true, usual: true };
  const written = simplify(lex(directive, { start: match[0].length, insideDirective: true }));
  const test = match[2] === "ndef" ? ["!", ...written] : written;
  const truth = (known: Knowledge): boolean | undefined => {
    const value = test.length > MAX_CONDITION_TOKENS ? undefined : evaluate(test, known);
    return value === undefined ? undefined : value !== 0;
  };
  return { role, test, certain: truth(certainly), forCuda: truth(withCuda), usual: truth(usually) };
}

/** The condition's value where some of its names are fixed numbers. One that is only asked to be defined counts as 1. */
export function truthGiven(directive: string, { test }: Conditional, valueOf: Knowledge): boolean | undefined {
  const known: Knowledge = (name) => {
    const value = /^\w+$/.test(name) ? valueOf(name) : undefined;
    if (value === undefined) return undefined;
    const asks = directive.match(new RegExp(String.raw`(?:defined\s*\(?|n?def)\s*${name}\b`, "g"))?.length ?? 0;
    return asks === 0 ? value : asks === test.filter((word) => word === name).length ? 1 : undefined;
  };
  const value = test.length > MAX_CONDITION_TOKENS ? undefined : evaluate(test, known);
  return value === undefined ? undefined : value !== 0;
}

interface Group {
  never: boolean;
  isForRocm: boolean;
  unusual: boolean;
  certainlyTaken: boolean;
  takenForCuda: boolean;
  usuallyTaken: boolean;
}

const UNTAKEN: Readonly<Group> = {
  never: false,
  isForRocm: false,
  unusual: false,
  certainlyTaken: false,
  takenForCuda: false,
  usuallyTaken: false,
};

/** Follows the conditionals of a file in order, and tells how likely the current line is to be compiled. */
export class ConditionStack {
  private readonly groups: Group[] = [];

  follow({ role, certain, forCuda, usual }: Conditional): void {
    if (role === "endif") {
      this.groups.pop();
      return;
    }
    if (role === "if") this.groups.push({ ...UNTAKEN });
    const group = this.groups.at(-1);
    if (!group) return;
    const outer = this.groups.at(-2);
    group.never = group.certainlyTaken || certain === false || outer?.never === true;
    group.isForRocm = group.takenForCuda || forCuda === false || outer?.isForRocm === true;
    group.takenForCuda ||= forCuda === true;
    group.unusual = group.usuallyTaken || usual === false || outer?.unusual === true;
    group.certainlyTaken ||= certain === true;
    group.usuallyTaken ||= usual === true;
  }

  get never(): boolean {
    return this.groups.at(-1)?.never ?? false;
  }

  /** No build for CUDA compiles it. */
  get isForRocm(): boolean {
    return this.groups.at(-1)?.isForRocm ?? false;
  }

  get unusual(): boolean {
    return this.groups.at(-1)?.unusual ?? false;
  }

  get depth(): number {
    return this.groups.length;
  }
}

/** The definitions that the usual build compiles; all of them if it compiles none. */
export function preferUsual<Item extends { readonly unusual: boolean }>(items: readonly Item[]): Item[] {
  const usual = items.filter(({ unusual }) => !unusual);
  return usual.length > 0 ? usual : [...items];
}
