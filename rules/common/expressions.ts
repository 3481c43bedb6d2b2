/** What the rules that read a C++ function's expressions have in common. */
import { Expressions, mayHaveOperations, type CfgContext } from "../../analysis/api/database";
import type { Span, SyntaxNode } from "../../analysis/api/syntax";
import { textAt } from "../../fixes/edit/editing";
import { writtenSpan } from "../../fixes/edit/written";
import type { Fix } from "../../fixes/fix";
import type { Check, Report, Selector } from "../rule";

/** In characters. More makes a message hard to read. */
const MAX_QUOTED = 48;

/** One function or lambda of a file. */
export class Source extends Expressions {
  constructor(readonly context: CfgContext) {
    super(context.project, context.cfg);
  }

  span(node: SyntaxNode): Span {
    return this.cfg.syntax.span(node);
  }

  /** As the file has it, or else as its macros expand. */
  spelling(node: SyntaxNode | undefined): string {
    const span = this.editable(node);
    return span ? textAt(this.context.text, span) : this.text(node);
  }

  quote(node: SyntaxNode | undefined): string {
    const text = this.spelling(node).replace(/\s+/g, " ");
    return `\`${text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text}\``;
  }

  editable(node: SyntaxNode | undefined): Span | undefined {
    return writtenSpan(this.cfg.syntax, this.context.text, node);
  }

  /** A fix that rewrites each node, or none if a macro spells one of them. It changes what the program does. */
  rewrite(title: string, ...changes: (readonly [SyntaxNode | undefined, (written: string) => string])[]): Fix[] {
    const edits = changes.flatMap(([node, change]) => {
      const span = this.editable(node);
      return span ? { ...span, text: change(this.spelling(node)) } : [];
    });
    return edits.length === changes.length ? [{ title, safety: "unsafe", edits }] : [];
  }
}

function isDeviceLambda({ cfg: { role, body, syntax }, text }: CfgContext): boolean {
  if (role !== "lambda" || !body.parent) return false;
  const head = text.slice(syntax.span(body.parent).start, syntax.span(body).start);
  return head.includes("__device__") && !head.includes("__host__");
}

/** A macro may repeat its argument, so one place in the text is reported once. */
export function reading(check: (source: Source) => readonly Report[]): Check<CfgContext> {
  return (context) =>
    (isDeviceLambda(context) ? [] : check(new Source(context))).filter(
      ({ span }, at, all) => all.findIndex((other) => other.span.start === span.start) === at,
    );
}

export const spellsLaunch: Selector = ({ text }, { body }) => textAt(text, body).includes("<<<");

export const launchesOrCalls: Selector = (file, outline) =>
  spellsLaunch(file, outline) || mayHaveOperations(file.project, outline);
