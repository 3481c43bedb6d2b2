import escapeHtml from "escape-html";

/** HTML that is ours. Everything else that goes into a page is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template in which every value is escaped, unless it is `Markup`. Not named `html`, or Prettier would re-indent it. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, index) => part + render(values[index])).join(""));
}

/** A message, with what it quotes in backticks set as code. */
export function prose(message: string): Content {
  return message.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? markup`<code>${piece}</code>` : piece));
}

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(render).join("");
  // Controls would hide or reorder the code around them, and an empty line would end HTML that stands in Markdown.
  return escapeHtml(String(content).replace(/(?!\t)[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd"));
}
