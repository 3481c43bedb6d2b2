export interface Declaration {
  /** The text before the name, as far back as the previous declaration. */
  readonly returns: string;
  /** Each type with no name, qualifier or space: `void**`. */
  readonly parameters: readonly string[];
}

/** Every signature that headers give a function, under any `#if`, by each name that reaches it. */
export type Declarations = ReadonlyMap<string, readonly Declaration[]>;

const COMMENT = /\/\*[\s\S]*?\*\/|\/\/.*/g;
const DIRECTIVE = /^[ \t]*#(?:.*\\\r?\n)*.*/gm;
/** `#define cuMemAlloc cuMemAlloc_v2`, where the new name may be wrapped in a macro. */
const RENAMING = /^[ \t]*#[ \t]*define[ \t]+(\w+)[ \t]+(?:\w+\()?([a-z]\w+)\)?[ \t]*$/gm;
const DEFAULT_ARGUMENT = /\b__d(?:v|parm)\([^()]*\)/g;
const FUNCTION = /\b([a-z]\w*)\s*\(([^;{}()]*)\)\s*(?=[;{])/g;

/** Reads prototypes lexically, so that it needs neither a compiler nor the headers that these include. */
export function readDeclarations(headers: readonly string[]): Declarations {
  const text = headers.join("\n").replace(COMMENT, " ");
  const code = text.replace(DIRECTIVE, "").replace(DEFAULT_ARGUMENT, "");
  const declared = new Map<string, Declaration[]>();
  for (const { 1: name = "", 2: list = "", index } of code.matchAll(FUNCTION)) {
    const returns = (/[^;{}]*$/.exec(code.slice(Math.max(0, index - 200), index))?.[0] ?? "").trim();
    const isCall = returns === "" || /\breturn\b|=/.test(returns);
    if (isCall) continue;
    const parameters = /^\s*(?:void)?\s*$/.test(list) ? [] : list.split(",").map(typeOfParameter);
    declared.set(name, [...(declared.get(name) ?? []), { returns, parameters }]);
  }
  for (const [, alias = "", target = ""] of text.matchAll(RENAMING)) {
    const signatures = declared.get(alias) ?? declared.get(target);
    if (signatures === undefined) continue;
    for (const name of [alias, target]) if (!declared.has(name)) declared.set(name, signatures);
  }
  return declared;
}

function typeOfParameter(parameter: string): string {
  const tokens: string[] =
    parameter
      .replace(/=[\s\S]*/, "")
      .replace(/\b(?:const|struct|enum)\b/g, "")
      .match(/\w+|\*|\[[^\]]*\]/g) ?? [];
  const isArray = tokens.at(-1)?.startsWith("[") ?? false;
  if (isArray) tokens.pop();
  if (tokens.length > 1 && tokens.at(-1) !== "*") tokens.pop();
  return tokens.join("") + (isArray ? "*" : "");
}
