import { lex, type Token } from "../analysis/syntax/lexer";
import type { Finding } from "./finding";
import { lineOf } from "./story";

const MARKER = "cuda-hygiene-ignore";
const SUPPRESSION = new RegExp(String.raw`${MARKER}[ \t]+([a-z-]+(?:[ \t]*,[ \t]*[a-z-]+)*)`);

const PYTHON_STRING_OR_COMMENT = /("""|''')(?:\\[^]|[^\\])*?\1|(["'])(?:\\[^]|[^\\\r\n])*?\2|#.*/g;

function pythonComments(text: string): Pick<Token, "text" | "end" | "startsLine">[] {
  return [...text.matchAll(PYTHON_STRING_OR_COMMENT)]
    .filter(([token]) => token.startsWith("#"))
    .map(({ 0: token, index }) => ({
      text: token,
      end: index + token.length,
      startsLine: text.slice(text.lastIndexOf("\n", index) + 1, index).trim() === "",
    }));
}

/** Drops the findings that a comment on their line, or alone on the line above, silences. */
export function withoutSuppressed(text: string, findings: readonly Finding[]): readonly Finding[] {
  if (findings.length === 0 || !text.includes(MARKER)) return findings;
  const silenced = new Set<string>();
  for (const comment of findings[0]?.span.path.toLowerCase().endsWith(".py")
    ? pythonComments(text)
    : lex(text, { only: "comment" })) {
    const rules = SUPPRESSION.exec(comment.text)?.[1]?.split(",") ?? [];
    for (const rule of rules) {
      const line = lineOf(text, { path: "", start: comment.end, end: comment.end });
      silenced.add(`${line} ${rule.trim()}`);
      if (comment.startsLine) silenced.add(`${line + 1} ${rule.trim()}`);
    }
  }
  // A call that is wrapped inside its check macro starts below the line that a comment can stand above.
  const statementLine = ({ span }: Finding): number => {
    const opening = /(?:[\w.]+\s*\(\s*)+$/.exec(text.slice(Math.max(0, span.start - 200), span.start));
    return lineOf(text, { ...span, start: span.start - (opening?.[0].length ?? 0) });
  };
  return findings.filter(
    (finding) =>
      ![lineOf(text, finding.span), statementLine(finding)].some((line) => silenced.has(`${line} ${finding.rule}`)),
  );
}
