/** What a finding is known by when its line is not. Baselines and SARIF fingerprints store it, so it must not change. */
import { createHash } from "node:crypto";
import type { Outline } from "../../analysis/syntax/cpp-function";
import type { Finding } from "../../rules/finding";

export interface Identity {
  /** From the project root. */
  readonly path: string;
  readonly rule: string;
  /** The function or class around it; empty outside any. */
  readonly scope: string;
  readonly symbol: string;
  /** A hash of the words of the marked code, which no formatter changes. */
  readonly code: string;
}

export interface Scope {
  readonly name: string;
  readonly start: number;
  readonly end: number;
}

export function identify(finding: Finding, path: string, text: string, scopes: readonly Scope[]): Identity {
  const { start, end } = finding.span;
  const around = scopes.filter((scope) => scope.start <= start && start < scope.end);
  const words = text
    .slice(start, end)
    .replace(/\/\*[^]*?\*\/|(?:\/\/|#).*/g, " ")
    .match(/\w+/g);
  return {
    path,
    rule: finding.rule,
    scope: around.sort((a, b) => b.start - a.start)[0]?.name ?? "",
    symbol: finding.symbol.replace(/\s+/g, ""),
    code: digest(words ?? []).slice(0, 8),
  };
}

export function digest(parts: readonly string[]): string {
  return createHash("sha256").update(parts.join("\n")).digest("hex");
}

export function cppScopes({ functions, classes }: Outline): Scope[] {
  return [...functions, ...classes].map(({ scope, name, nameSpan, body }) => ({
    name: [...scope, name].filter(Boolean).join("::"),
    start: nameSpan.start,
    end: body.end,
  }));
}

/** By indentation alone, so that it also holds in a file that does not parse. */
export function pythonScopes(text: string): Scope[] {
  const scopes: Scope[] = [];
  const open: { name: string; start: number; end: number; depth: number }[] = [];
  const statement = /("""|''')[^]*?\1|^([ \t]*)(?=[\w@])(?:(?:async[ \t]+)?(?:def|class)[ \t]+(\w+))?/gm;
  for (const { 2: indent, 3: name, index } of text.matchAll(statement)) {
    if (indent === undefined) continue;
    for (let last = open.at(-1); last && last.depth >= indent.length; last = open.at(-1)) {
      last.end = index;
      open.pop();
    }
    if (name === undefined) continue;
    const outer = open.at(-1)?.name;
    const scope = { name: outer ? `${outer}.${name}` : name, start: index, end: text.length, depth: indent.length };
    open.push(scope);
    scopes.push(scope);
  }
  return scopes;
}
