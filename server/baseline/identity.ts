/** What a finding is known by when its line is not. Baselines and SARIF fingerprints store it, so it must not change. */
import { createHash } from "node:crypto";
import type { NamedScope } from "../../analysis/frontends/language";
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

export function identify(finding: Finding, path: string, text: string, scopes: readonly NamedScope[]): Identity {
  const { start, end } = finding.span;
  const around = scopes.filter((scope) => scope.start <= start && start < scope.end);
  return {
    path,
    rule: finding.rule,
    scope: around.sort((a, b) => b.start - a.start)[0]?.name ?? "",
    symbol: finding.symbol.replace(/\s+/g, ""),
    code: codeHash(wordsOf(text.slice(start, end))),
  };
}

export function wordsOf(code: string): string[] {
  return code.replace(/\/\*[^]*?\*\/|(?:\/\/|#).*/g, " ").match(/\w+/g) ?? [];
}

export function codeHash(words: readonly string[]): string {
  return digest(words).slice(0, 8);
}

export function digest(parts: readonly string[]): string {
  return createHash("sha256").update(parts.join("\n")).digest("hex");
}
