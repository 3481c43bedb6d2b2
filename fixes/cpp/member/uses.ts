/** What a method does with a member, for each place that names it. Anything that an owner could not do alike is refused. */
import type { Acquired } from "../../../analysis/api/database";
import { apiOf, isCall, isLaunch, withLambdas, type CallNode } from "../../../analysis/api/ir";
import { usualRelease } from "../../../analysis/api/models";
import {
  ancestorsOf,
  descendantsOf,
  fieldOf,
  MARKERS,
  type Span,
  type SyntaxNode,
  type Type,
} from "../../../analysis/api/syntax";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { releasesKind } from "../obligations/release-call";

export type Use = {
  /** With its `this->`. */
  readonly span: Span;
  readonly syntax: SyntaxNode;
} & (
  | { readonly kind: "test" | "read" }
  /** `value` is the null that it is given, if one is written. */
  | { readonly kind: "clear"; readonly value: SyntaxNode | undefined }
  | { readonly kind: "fill"; readonly call: CallNode }
  | { readonly kind: "release"; readonly call: CallNode }
);

const CAST = /^(?:static|reinterpret|const)_cast$/;
const COMPARISON = /^(?:[=!<>]=|[<>]|&&|\|\|)$/;

function textOf({ syntax }: Body, node: SyntaxNode | undefined): string {
  return node ? syntax.tokensOf(node).reduce((all, { text }) => all + text, "") : "";
}

function operatorOf({ syntax }: Body, node: SyntaxNode): string {
  const left = fieldOf(node, "left");
  return syntax.token(left ? left.last + 1 : node.first).text;
}

function isNull(body: Body, node: SyntaxNode | undefined): boolean {
  return /^(?:nullptr|NULL|0)$/.test(textOf(body, node));
}

/** The expression that gives the same handle, or an address inside the same memory. */
function outermost(body: Body, node: SyntaxNode): SyntaxNode {
  const { parent } = node;
  const call = parent?.type === "argument_list" ? parent.parent : undefined;
  const cast =
    call && CAST.test(body.syntax.token(call.first).text) ? call : parent?.type === "cast_expression" && parent;
  if (cast && textOf(body, fieldOf(cast, "type") ?? fieldOf(cast, "function")).includes("&"))
    refuse("it is cast to a reference");
  if (cast) return outermost(body, cast);
  const isSame =
    parent?.type === "parenthesized_expression" ||
    (parent?.type === "binary_expression" && /^[-+]$/.test(operatorOf(body, parent)));
  return parent && isSame ? outermost(body, parent) : node;
}

/** The call that has the expression as an argument. */
function takerOf(body: Body, { parent }: SyntaxNode): CallNode | undefined {
  const call = parent?.type === "argument_list" ? parent.parent : undefined;
  const nodes = withLambdas(body.cfg).flatMap(({ nodes: own }) => own.filter(isCall));
  return call && nodes.find(({ syntax }) => syntax === call);
}

function isTest(body: Body, node: SyntaxNode): boolean {
  const { parent } = node;
  if (parent?.type === "condition_clause") return parent.parent?.type !== "switch_statement";
  if (parent?.type === "unary_expression") return operatorOf(body, parent) === "!";
  const isWithNull = parent?.children.some((side) => textOf(body, side) === "nullptr") ?? false;
  return parent?.type === "binary_expression" && isWithNull && /^[=!]=$/.test(operatorOf(body, parent));
}

/** Any other name may be an alias of a reference. */
function isByValue(type: Type | undefined, { kind, call }: Acquired): boolean {
  if (!type || type.isReference) return false;
  return type.indirections > 0 || ["bool", "auto", kind.type, call.handle?.type].includes(type.name.join("::"));
}

/** The expression's value is used on the spot, and no copy is made that could be released. */
function isOnlyRead(body: Body, node: SyntaxNode, acquired: Acquired): boolean {
  const { parent, field } = node;
  const { returnType } = body.cfg;
  switch (parent?.type) {
    case "condition_clause":
    case "unary_expression":
      return true;
    case "binary_expression":
      return COMPARISON.test(operatorOf(body, parent));
    case "conditional_expression":
      return field === "condition";
    case "subscript_expression":
    case "field_expression":
    case "pointer_expression":
      return field === "argument" && operatorOf(body, parent) !== "&";
    case "return_statement":
      return body.cfg.lambdas.length === 0 && isByValue(returnType, acquired);
    case "argument_list": {
      if (body.syntax.token(parent.first - 1).text === MARKERS.launch) return true;
      const call = takerOf(body, node);
      const callee = call?.instruction.callee;
      if (callee?.kind !== "project")
        return call !== undefined && (isLaunch(call) || apiOf(call)?.releases.length === 0);
      const at = parent.children.indexOf(node);
      return callee.candidates.every(
        (outline) =>
          isByValue(outline.parameters[at]?.type, acquired) && !releasesKind(body.project, outline, acquired.kind),
      );
    }
    default:
      return false;
  }
}

function fillBy(body: Body, address: SyntaxNode, acquired: Acquired): CallNode {
  const given = outermost(body, address);
  const call = takerOf(body, given);
  const isAlike =
    call &&
    apiOf(call)?.acquires.some(
      (other) =>
        other.kind === acquired.kind &&
        other.call.via === "out" &&
        other.call.releasedBy === acquired.call.releasedBy &&
        given.parent?.children[other.call.argument ?? 0] === given,
    );
  return call && isAlike ? call : refuse("its address is taken");
}

/** A lambda with anything unusual in its head may run on the device, which cannot call an owner's methods. */
function isInOddLambda(body: Body, node: SyntaxNode): boolean {
  return ancestorsOf(node).some((lambda) => {
    const block = lambda.type === "lambda_expression" ? fieldOf(lambda, "body") : undefined;
    const head = block && body.textAt({ ...body.syntax.span(lambda), end: body.syntax.span(block).start });
    return head !== undefined && !/^\[[^\]]*\]\s*(?:\([^()]*\)\s*)?$/.test(head);
  });
}

function useAt(body: Body, name: SyntaxNode, acquired: Acquired): Use {
  const object = name.type === "field_identifier" ? textOf(body, fieldOf(name.parent, "argument")) : undefined;
  const syntax = (object === undefined ? name : name.parent) ?? name;
  const { parent } = syntax;
  if (object === MARKERS.initialize) {
    const [value, ...others] = fieldOf(parent, "arguments")?.children ?? [];
    if (others.length > 0 || (value && !isNull(body, value))) refuse("it starts with a value that is not null");
    return { kind: "clear", span: body.syntax.token(name.first).site, syntax, value };
  }
  if ((object !== undefined && object !== "this") || !body.isWritten(syntax)) refuse("it may be another object's");
  if (isInOddLambda(body, syntax)) refuse("it may be named on the device");
  const place = { span: body.syntax.span(syntax), syntax };
  if (parent?.type === "pointer_expression" && operatorOf(body, parent) === "&")
    return { ...place, kind: "fill", call: fillBy(body, parent, acquired) };
  if (parent?.type === "assignment_expression" && syntax.field === "left") {
    const value = fieldOf(parent, "right");
    const isCleared =
      operatorOf(body, parent) === "=" && isNull(body, value) && parent.parent?.type === "expression_statement";
    return isCleared ? { ...place, kind: "clear", value } : refuse("it may also hold what it does not own");
  }
  if (isTest(body, syntax)) return { ...place, kind: "test" };
  const given = outermost(body, syntax);
  const call = takerOf(body, given);
  if (call && call.instruction.name === usualRelease(acquired)?.name) return { ...place, kind: "release", call };
  return isOnlyRead(body, given, acquired) ? { ...place, kind: "read" } : refuse("a use of it cannot be rewritten");
}

/** In the order of the text. */
export function usesIn(body: Body, member: string, acquired: Acquired): Use[] {
  const { syntax, cfg } = body;
  const { offsets, indices } = body.usesOf(member);
  if ([...cfg.parameters, ...body.locals].some(({ name }) => name === member)) refuse("a variable hides the member");
  const names = descendantsOf(cfg.body).filter(
    ({ first, type }) => /identifier$/.test(type) && indices.includes(first),
  );
  const siteOf = ({ first }: SyntaxNode): number => syntax.token(first).site.start;
  if (names.length < indices.length || names.some((name) => syntax.token(name.first).macro)) refuse("a macro names it");
  return offsets.map((offset) => {
    // A macro may put its argument into the code more than once.
    const [use, ...copies] = names.filter((name) => siteOf(name) === offset).map((name) => useAt(body, name, acquired));
    if (!use || copies.some(({ kind }) => kind !== use.kind)) refuse("code that was not read names it");
    return use;
  });
}
