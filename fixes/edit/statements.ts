/** The statements that a function's own text spells: the places where a fix may put code. */
import type { Cfg, Node } from "../../analysis/api/ir";
import { cover, type Span, type SyntaxNode } from "../../analysis/api/syntax";
import { refuse } from "../refusal";
import { prefixOf, type Prefix } from "./prefix";

export interface Statement {
  readonly syntax: SyntaxNode;
  /** Without its label. A macro call counts as one statement, whatever it expands to. */
  span: Span;
  /** With the attributes and pragma operators before the span, from which nothing may part it. */
  readonly start: number;
  readonly entry: Node;
  /** Where it falls through to. */
  exit: Node;
  readonly parent: Statement | undefined;
  /** What holds it: a block, a `case`, or the `if` or loop whose unbraced body it is. */
  readonly block: SyntaxNode;
  /** All statements of that block, itself among them. */
  readonly siblings: Statement[];
  readonly hasLabel: boolean;
  readonly prefix: Prefix | undefined;
  /** `opaque`: an `#if`, a member initializer, a loop's first clause, or part of a macro's argument. */
  readonly form: "written" | "macro" | "opaque";
}

export function isInBlock({ block }: Statement): boolean {
  return block.type === "compound_statement" || block.type === "case_statement";
}

export function requireNoPrefix({ prefix }: Statement): void {
  if (prefix) refuse("a pragma or macro governs the statement");
}

export function covers({ entry, exit }: Pick<Statement, "entry" | "exit">, node: Node): boolean {
  return entry.index <= node.index && node.index <= exit.index;
}

/** The statement, then those around it. */
export function outwardFrom(statement: Statement | undefined): Statement[] {
  return statement ? [statement, ...outwardFrom(statement.parent)] : [];
}

export function neighbour(statement: Statement, step: number): Statement | undefined {
  return isInBlock(statement) ? statement.siblings[statement.siblings.indexOf(statement) + step] : undefined;
}

function formOf({ syntax, outline }: Cfg, node: SyntaxNode, block: SyntaxNode, text: string): Statement["form"] {
  const [first, opening] = [syntax.token(node.first), syntax.token(block.first)];
  const isSynthesized = !first.macro && !text.startsWith(first.text, first.spelled.start);
  const isInArgument = opening.outer.start !== opening.spelled.start;
  const isOutsideBody = first.outer.start <= outline.body.start && !outline.specifiers.has("#define");
  const isClause = node.field === "initializer" || block.type === "init_statement";
  const isDirective = isSynthesized && /^[#{]/.test(text.charAt(first.spelled.start));
  const isPartedFromLead = first.lead !== undefined && /^\s*#/m.test(text.slice(first.lead.start, first.outer.start));
  if (isDirective || isPartedFromLead || isInArgument || isOutsideBody || isClause) return "opaque";
  return first.outer.end !== first.spelled.end || first.macro ? "macro" : "written";
}

/** In the order of the text, outer ones first. */
export function readStatements(cfg: Cfg, text: string): Statement[] {
  const { syntax } = cfg;
  const bySyntax = new Map<SyntaxNode, Statement>();
  const blocks = new Map<SyntaxNode, Statement[]>();
  for (const [node, { entry, exit }] of [...cfg.statements].sort(([, a], [, b]) => a.entry.index - b.entry.index)) {
    if (node.type === "labeled_statement") continue;
    let block = node.parent ?? node;
    while (block.type === "labeled_statement" && block.parent) block = block.parent;
    const siblings = blocks.get(block) ?? [];
    blocks.set(block, siblings);
    const span = syntax.outerSpan(node);
    const previous = block.type === "if_statement" ? undefined : siblings.at(-1);
    const isEmpty = node.first === node.last;
    if (previous?.form === "macro" && (isEmpty || span.start < previous.span.end)) {
      Object.assign(previous, { span: cover(previous.span, span), exit });
      bySyntax.set(node, previous);
      continue;
    }
    let above = node.parent;
    while (above && !bySyntax.has(above)) above = above.parent;
    const parent = above && bySyntax.get(above);
    const form = formOf(cfg, node, block, text);
    const hasLabel = node.parent?.type === "labeled_statement";
    const prefix = prefixOf(cfg, node, text);
    const { start } = syntax.token(node.first).lead ?? span;
    const statement = { syntax: node, span, start, entry, exit, parent, block, siblings, hasLabel, prefix, form };
    siblings.push(statement);
    bySyntax.set(node, statement);
  }
  return [...new Set(bySyntax.values())];
}
