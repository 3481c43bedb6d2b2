/** What the graph leaves out of a C++ expression: its type, its casts, its `sizeof`, and the value of its constants. */
import { viewpointOf } from "../../frontends/cpp/resolve/symbols";
import { Types, type KnownType } from "../../frontends/cpp/resolve/types";
import type { Cfg } from "../../ir/cfg";
import { bytesOfScalar, POINTER_BYTES } from "../../models/transfers";
import { baseName, namedType, readType } from "../../syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import { encloses, userOf } from "../../syntax/tree";
import type { Project } from "../project";
import { localsOf, type Local } from "./locals";

const NAMED_CAST = /^(?:static|reinterpret|const)_cast$/;

const ARITHMETIC: Readonly<Record<string, (left: number, right: number) => number>> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => Math.trunc(left / right),
  "<<": (left, right) => left * 2 ** right,
};

export function argumentsOf(call: SyntaxNode | undefined): readonly SyntaxNode[] {
  return fieldOf(call, "arguments")?.children ?? [];
}

/** Templates are not instantiated, so a plain name that nothing defines is taken for one of their parameters. */
export function isTypeParameter(known: KnownType | undefined): boolean {
  return known?.category === "foreign" && known.type.name.length === 1 && !/char|byte|8/i.test(baseName(known.type));
}

export class Expressions {
  readonly types: Types;

  constructor(
    readonly project: Project,
    readonly cfg: Cfg,
  ) {
    this.types = new Types(project.symbols, viewpointOf(cfg.outline));
  }

  get locals(): readonly Local[] {
    return localsOf(this.cfg.syntax, this.cfg.outline).all;
  }

  words(node: SyntaxNode | undefined): string[] {
    return node ? this.cfg.syntax.tokensOf(node).map(({ text }) => text) : [];
  }

  /** Its tokens, with macros expanded and no spaces. */
  text(node: SyntaxNode | undefined): string {
    return this.words(node).join("");
  }

  operator(node: SyntaxNode | undefined): string {
    const first = node?.children[0];
    if (!node || !first) return "";
    return this.cfg.syntax.token(first.first > node.first ? node.first : first.last + 1).text;
  }

  isAddress(node: SyntaxNode | undefined): boolean {
    return node?.type === "pointer_expression" && this.operator(node) === "&";
  }

  /** Without parentheses. */
  plain(node: SyntaxNode | undefined): SyntaxNode | undefined {
    const isWrapped = node?.type === "parenthesized_expression" || node?.type === "parameter_declaration";
    return isWrapped && node.children.length === 1 ? this.plain(node.children[0]) : node;
  }

  castOf(node: SyntaxNode | undefined): { type: KnownType | undefined; operand: SyntaxNode | undefined } | undefined {
    const { syntax } = this.cfg;
    const isNamed = node?.type === "call_expression" && NAMED_CAST.test(syntax.word(node));
    const written = fieldOf(node, isNamed ? "function" : "type");
    if (!written || (!isNamed && node?.type !== "cast_expression")) return undefined;
    const type = readType(syntax.tokensOf(written));
    return isNamed
      ? { type: this.types.know(type.templateArguments[0]), operand: argumentsOf(node)[0] }
      : { type: this.types.know(type), operand: fieldOf(node, "value") };
  }

  /** Without parentheses and casts. */
  bare(written: SyntaxNode | undefined): SyntaxNode | undefined {
    const node = this.plain(written);
    const cast = this.castOf(node);
    return cast ? this.bare(cast.operand) : node;
  }

  local(written: SyntaxNode | undefined): Local | undefined {
    const node = this.bare(written);
    return node && localsOf(this.cfg.syntax, this.cfg.outline).byUse.get(node);
  }

  /** The object and the name in `object.name(…)`. */
  methodCall(node: SyntaxNode | undefined): { object: SyntaxNode | undefined; name: string } | undefined {
    const access = node?.type === "call_expression" ? fieldOf(node, "function") : undefined;
    const name = access?.type === "field_expression" ? fieldOf(access, "field") : undefined;
    return (
      name && { object: fieldOf(access, "argument"), name: this.words(name).find((word) => word !== "template") ?? "" }
    );
  }

  /** The uses that assign to it or to a field, or take its address. */
  changesOf({ uses }: Local): SyntaxNode[] {
    return uses.filter((use) => {
      const target = use.parent?.type === "field_expression" && this.operator(use.parent) === "." ? use.parent : use;
      const user = userOf(target);
      if (user?.type === "assignment_expression") return target.first < (fieldOf(user, "right")?.first ?? 0);
      return user?.type === "update_expression" || this.isAddress(user);
    });
  }

  /** For a local that keeps its first value, that value, and so on. */
  definition(written: SyntaxNode | undefined): SyntaxNode | undefined {
    const node = this.bare(written);
    const local = this.local(node);
    const [value, ...others] = local?.initializers ?? [];
    if (!node || !local || !value || value.last >= node.first || others.length > 0) return node;
    const isObject = local.type.isArray || local.type.templateArguments.length > 0;
    return isObject || this.changesOf(local).length > 0 ? node : this.definition(value);
  }

  /** The operands of a product, or else the expression itself. */
  factors(written: SyntaxNode | undefined): SyntaxNode[] {
    const node = this.bare(written);
    if (node?.type !== "binary_expression" || this.operator(node) !== "*") return node ? [node] : [];
    return node.children.flatMap((operand) => this.factors(operand));
  }

  constant(written: SyntaxNode | undefined): number | undefined {
    const node = this.definition(written);
    switch (node?.type) {
      case "null":
        return 0;
      case "number_literal": {
        const value = Number(this.text(node).replace(/'|(?<=[\da-fA-F.])[uUlL]+$|(?<=\.\d*)f$/g, ""));
        return Number.isNaN(value) ? undefined : value;
      }
      case "sizeof_expression":
        return this.bytesOf(this.measuredBy(node));
      case "binary_expression": {
        const [left, right] = node.children.map((operand) => this.constant(operand));
        const value = left === undefined || right === undefined ? NaN : ARITHMETIC[this.operator(node)]?.(left, right);
        return Number.isFinite(value) ? value : undefined;
      }
      case "identifier":
      case "type_identifier": {
        const name = this.text(node);
        if (name === "NULL") return 0;
        const global = this.local(node) ? undefined : this.project.symbols.global(name, this.cfg.outline.span.path);
        return global?.type.isConst && !this.cfg.owner ? global.literal : undefined;
      }
      default:
        return undefined;
    }
  }

  /** The type that a `sizeof` measures. */
  measuredBy(size: SyntaxNode): KnownType | undefined {
    const { operand } = this.cfg.syntax.token(size.first);
    if (!operand) return this.cfg.syntax.word(size) === "sizeof" ? this.typeOf(fieldOf(size, "value")) : undefined;
    const text = operand.map((word) => word.text).join(" ");
    const [, star, name = "", index] = /^(\* )?(\w+)( \[ \w+ \])?$/.exec(text) ?? [];
    const local = this.locals.findLast(
      (one) => one.name === name && encloses(one.scope, size) && (one.declarator?.first ?? 0) < size.first,
    );
    const type = /^\w[\w :]*(?: \*)*$/.test(text) && !local ? this.types.know(readType(operand)) : undefined;
    if (type && type.category !== "foreign") return type;
    const variable = local ? this.typeOfLocal(local) : this.typeOfOuter(name);
    return (star ?? index) ? this.types.inner(variable) : (variable ?? type);
  }

  /** The function's own text has a zero here. That of a macro is a setting, which another build may change. */
  isLiteralZero(node: SyntaxNode | undefined): boolean {
    return node !== undefined && this.text(node) === "0" && this.cfg.syntax.isWritten(node);
  }

  /** Of a number or a pointer. An alias that the project defines may differ between builds, but is taken as it is. */
  bytesOf(known: KnownType | undefined): number | undefined {
    if (!known || known.type.isArray) return undefined;
    return known.category === "pointer" ? POINTER_BYTES : bytesOfScalar(baseName(known.type));
  }

  typeOf(written: SyntaxNode | undefined): KnownType | undefined {
    const node = this.plain(written);
    const cast = this.castOf(node);
    if (cast) return cast.type;
    const { types } = this;
    const operand = (): KnownType | undefined => this.typeOf(fieldOf(node, "argument"));
    switch (node?.type) {
      case "identifier":
      case "type_identifier":
        return this.typeOfName(node);
      case "number_literal":
        return /^\d{1,9}$/.test(this.text(node)) ? types.know(namedType("int")) : undefined;
      case "subscript_expression":
        return types.inner(operand());
      case "pointer_expression":
        return this.isAddress(node) ? types.pointerTo(operand()) : types.inner(operand());
      case "field_expression": {
        const object = this.operator(node) === "->" ? types.inner(operand()) : operand();
        return object?.category === "class" ? types.field(object, this.text(fieldOf(node, "field"))).type : undefined;
      }
      case "binary_expression": {
        const left = this.operator(node) === "+" ? this.typeOf(node.children[0]) : undefined;
        return left?.category === "pointer" ? left : undefined;
      }
      default: {
        const method = this.methodCall(node);
        const object = method?.name === "data" ? this.typeOf(method.object) : undefined;
        return object?.category === "container" ? types.pointerTo(types.inner(object)) : undefined;
      }
    }
  }

  typeOfLocal({ name, type, initializers: [value] }: Local): KnownType | undefined {
    const isInferred = baseName(type) === "auto" && !this.words(value).includes(name);
    return isInferred ? this.typeOf(value) : this.types.know(type);
  }

  private typeOfName(node: SyntaxNode): KnownType | undefined {
    const local = this.local(node);
    return local ? this.typeOfLocal(local) : this.typeOfOuter(this.text(node));
  }

  /** Of a member or a global. */
  private typeOfOuter(name: string): KnownType | undefined {
    const { owner, outline } = this.cfg;
    return (
      this.types.member(owner, name).type ?? this.types.know(this.project.symbols.global(name, outline.span.path)?.type)
    );
  }
}
