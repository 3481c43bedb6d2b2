import { posix } from "node:path";
import { type Hover, MarkupKind } from "vscode-languageserver";
import type { CheckExplanation } from "../../rules/finding";
import type { Positions } from "../positions";

/** What a check does when its call fails, with links to where that was read. */
export function toHover(
  { name, span, meaning, sources }: CheckExplanation,
  positions: Positions,
  uriOf: (path: string) => string,
  kind: MarkupKind,
): Hover {
  const isMarkdown = kind === MarkupKind.Markdown;
  const text = isMarkdown ? escapeMarkdown : (plain: string) => plain;
  const sourceLines = sources.map(({ span: source, message }) => {
    const line = positions.range(source).start.line + 1;
    const label = text(`${posix.basename(source.path)}:${line}`);
    const target = uriOf(source.path).replace(/[<>\\]/g, encodeURIComponent);
    return `- ${isMarkdown ? `[${label}](<${target}#L${line}>)` : label}: ${text(message)}`;
  });
  const heading = `${isMarkdown ? `**${text(name)}**` : name} (cuda-hygiene)`;
  const value = [heading, text(meaning), sourceLines.join("\n")].filter(Boolean).join("\n\n");
  return { contents: { kind, value }, range: positions.range(span) };
}

/** Names and messages quote the user's code, which must not turn into links, images or HTML. */
function escapeMarkdown(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[!-/:-@[-`{-~]/g, "\\$&");
}
