/**
 * A logging macro mostly reads a level, tests it, and makes one call. Where every check logs, the first two can be
 * nearly half of a function's tokens, and say nothing about it.
 */
import { isHarmlessLoggerName, isLevelName } from "../../../models/naming";
import { closing } from "../../../syntax/brackets";
import type { Macro, MacroToken } from "../../../syntax/directives";

type Body = readonly MacroToken[];

export interface LevelledLog {
  /** Without its semicolon, so that it stands where the macro's `do … while (0)` did. */
  readonly call: Body;
  /** The positions of the parameters that the test reads. */
  readonly tested: readonly number[];
}

const logsByMacro = new WeakMap<Macro, LevelledLog | null>();

/** For `do { int level = …; if (level > …) log(…); } while (0)`, with any number of declarations. */
export function levelledLogOf(macro: Macro): LevelledLog | undefined {
  if (macro.body[0]?.text !== "do") return undefined;
  if (!logsByMacro.has(macro)) logsByMacro.set(macro, readLevelledLog(macro) ?? null);
  return logsByMacro.get(macro) ?? undefined;
}

function readLevelledLog({ body, parameters = [] }: Macro): LevelledLog | undefined {
  const end = body[1]?.text === "{" ? closing(body, 1) : -1;
  if (end < 0 || !/^while\((?:0|false)\)$/.test(spell(body.slice(end + 1)))) return undefined;
  const test = body.findIndex(({ text }) => text === "if");
  const close = test > 0 && body[test + 1]?.text === "(" ? closing(body, test + 1) : -1;
  const call = close > 0 ? loggerCallIn(body.slice(close + 1, end)) : undefined;
  const levels = levelsDeclaredIn(body.slice(2, test), parameters);
  if (!call || !levels || call.some(({ text }) => levels.includes(text))) return undefined;
  const condition = body.slice(test + 2, close).map(({ text }) => text);
  if (!condition.some((word) => isLevelName(word) || levels.includes(word))) return undefined;
  return { call, tested: parameters.flatMap((name, at) => (condition.includes(name) ? at : [])) };
}

function spell(tokens: Body): string {
  return tokens.map(({ text }) => text).join("");
}

/** The call, if the tokens are `log(…);` or `{ log(…); }`. */
function loggerCallIn(statement: Body): Body | undefined {
  const isBlock = statement[0]?.text === "{" && closing(statement, 0) === statement.length - 1;
  const inner = isBlock ? statement.slice(1, -1) : statement;
  const isOneCall = inner[1]?.text === "(" && closing(inner, 1) === inner.length - 2 && inner.at(-1)?.text === ";";
  return isOneCall && isHarmlessLoggerName(inner[0]?.text ?? "") ? inner.slice(0, -1) : undefined;
}

/** The variables, if the tokens do nothing but declare some that get a level which no argument has a say in. */
function levelsDeclaredIn(tokens: Body, parameters: readonly string[]): string[] | undefined {
  const names: string[] = [];
  for (let start = 0; start < tokens.length;) {
    const end = tokens.findIndex(({ text }, at) => at >= start && text === ";");
    const words = tokens.slice(start, Math.max(start, end)).map(({ text }) => text);
    const equals = words.indexOf("=");
    const isDeclaration = equals > 1 && words.slice(0, equals).every((word) => /^(?:\w+|::)$/.test(word));
    const readsLevel = words.slice(equals).some((word) => isLevelName(word));
    if (!isDeclaration || !readsLevel || words.some((word) => parameters.includes(word))) return undefined;
    names.push(words[equals - 1] as string);
    start = end + 1;
  }
  return names;
}
