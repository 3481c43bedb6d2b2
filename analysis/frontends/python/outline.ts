/** Finds a module's functions and classes, and every place that binds a name. */
import { TOP_LEVEL } from "../../ir/main";
import { namedType } from "../../syntax/declarators";
import type { FunctionSyntax } from "../../syntax/function-syntax";
import { namesIn } from "../../syntax/outline-types";
import { fieldOf, type SyntaxNode } from "../../syntax/parser";
import {
  globalsOf,
  scopeOf,
  type Binding,
  type Module,
  type Parameter,
  type PythonClass,
  type PythonFunction,
  type Scope,
} from "./definitions";
import type { ParsedModule } from "./syntax";
import { assignedBy, childOf, fieldsOf, lastName, spelling } from "./tree";

export function outlineModule(path: string, parsed: ParsedModule): Module {
  const module: Module = { path, ...parsed, functions: new Map(), classes: new Map() };
  new Outliner(module).run();
  return module;
}

function addTo(bindings: Map<string, Binding[]>, name: string, binding: Binding): void {
  if (!bindings.get(name)?.push(binding)) bindings.set(name, [binding]);
}

function readParameter(syntax: FunctionSyntax, node: SyntaxNode): Parameter[] {
  if (node.type.endsWith("_separator")) return [];
  const declarator = node.type === "typed_parameter" ? node.children[0] : (fieldOf(node, "name") ?? node);
  if (!declarator) return [];
  const kind = declarator.type === "identifier" ? "single" : declarator.type.startsWith("list") ? "rest" : "options";
  const name = syntax.token(declarator.last).text;
  return [{ name, kind, annotation: fieldOf(node, "type"), fallback: fieldOf(node, "value") }];
}

function decoratorsOf(node: SyntaxNode): SyntaxNode[] {
  return (node.parent?.children ?? []).flatMap((one) => (one.type === "decorator" ? one.children : []));
}

function marksOf(syntax: FunctionSyntax, node: SyntaxNode): string[] {
  return decoratorsOf(node).map((decorator) => lastName(syntax, fieldOf(decorator, "function") ?? decorator));
}

class Outliner {
  private readonly syntax: FunctionSyntax;
  /** Bindings of `nonlocal` names, whose scope is known only once the outer function has been read to its end. */
  private readonly postponed: [Scope, string, Binding][] = [];

  constructor(private readonly module: Module) {
    this.syntax = module.syntax;
  }

  run(): void {
    this.readFunction(this.syntax.root, undefined, undefined);
    for (const [from, name, binding] of this.postponed) {
      const scope = scopeOf(name, from) ?? from;
      scope.shared.add(name);
      addTo(scope.bindings, name, binding);
    }
  }

  private newScope(kind: Scope["kind"], parent: Scope | undefined): Scope {
    return { kind, module: this.module, parent, bindings: new Map(), outer: new Map(), shared: new Set(), stars: [] };
  }

  private bind(scope: Scope, name: string, binding: Binding): void {
    const declared = scope.kind === "module" ? undefined : scope.outer.get(name);
    if (declared === "nonlocal") return void this.postponed.push([scope, name, binding]);
    const home = declared ? globalsOf(this.module) : scope;
    if (declared) home.shared.add(name);
    addTo(home.bindings, name, binding);
  }

  private readFunction(node: SyntaxNode, parent: Scope | undefined, owner: PythonClass | undefined): PythonFunction {
    const { syntax } = this;
    const [name, block = node] = [fieldOf(node, "name"), fieldOf(node, "body")];
    const [decorators, marks] = [decoratorsOf(node), marksOf(syntax, node)];
    const signature = (fieldOf(node, "parameters")?.children ?? []).flatMap((one) => readParameter(syntax, one));
    const isBound = owner !== undefined && !marks.includes("staticmethod") && signature[0]?.kind === "single";
    const isOfClass = marks.includes("classmethod") || (name !== undefined && syntax.word(name) === "__new__");
    const span = syntax.span(node);
    let mentions: Set<string> | undefined;
    const definition: PythonFunction = {
      name: name ? syntax.word(name) : parent ? "lambda" : TOP_LEVEL,
      scope: owner ? [owner.name] : [],
      enclosingClass: owner,
      nameSpan: name ? syntax.span(name) : { ...span, end: span.start },
      span,
      returnType: namedType(),
      parameters: signature
        .slice(Number(isBound))
        .map((one) => ({ name: one.name, type: namedType(), hasInitializer: false, isStatic: false })),
      size: block.last - block.first,
      variadic: false,
      initializers: undefined,
      body: syntax.span(block),
      get mentions() {
        return (mentions ??= namesIn(syntax.tokensOf(block)));
      },
      specifiers: new Set(marks),
      isInternal: false,
      unusual: false,
      locals: this.newScope(parent ? "function" : "module", parent),
      node,
      block,
      signature,
      decorators,
      receives: isBound ? (isOfClass ? "class" : "instance") : undefined,
      isNested: parent?.kind === "function",
      isAsync: syntax.word(node) === "async",
      isGenerator: false,
      callees: [],
    };
    const { locals } = definition;
    locals.owner = definition;
    this.module.functions.set(node, definition);
    for (const parameter of signature) addTo(locals.bindings, parameter.name, { kind: "parameter", parameter });
    if (parent) this.visit(block, locals, undefined);
    else this.visitChildren(block, locals, undefined);
    return definition;
  }

  private readClass(node: SyntaxNode, scope: Scope): void {
    const { syntax } = this;
    const [name = node, block = node] = [fieldOf(node, "name"), fieldOf(node, "body")];
    const definition: PythonClass = {
      name: syntax.word(name),
      scope: [],
      nameSpan: syntax.span(name),
      body: syntax.span(block),
      bases: [],
      fields: [],
      prototypes: [],
      members: this.newScope("class", scope),
      superclasses: fieldOf(node, "superclasses")?.children.filter(({ type }) => type !== "keyword_argument") ?? [],
      marks: marksOf(syntax, node),
      methods: [],
      attributes: new Map(),
    };
    this.module.classes.set(node, definition);
    this.bind(scope, definition.name, { kind: "class", definition });
    this.visitChildren(block, definition.members, definition);
  }

  private readImport(node: SyntaxNode, scope: Scope): void {
    const source = fieldOf(node, "module_name");
    const from = source && spelling(this.syntax, source);
    if (from !== undefined && childOf(node, "wildcard_import")) scope.stars.push(from);
    for (const item of fieldsOf(node, "name")) {
      const alias = fieldOf(item, "alias");
      const dotted = spelling(this.syntax, fieldOf(item, "name") ?? item);
      // `import a.b` binds `a`.
      const name = alias ? this.syntax.word(alias) : this.syntax.word(item);
      const origin = from === undefined ? { module: alias ? dotted : name } : { module: from, member: dotted };
      this.bind(scope, name, { kind: "import", ...origin, node });
    }
  }

  private readTargets(node: SyntaxNode, scope: Scope): void {
    const value = node.type === "assignment" ? fieldOf(node, "right") : undefined;
    if (node.type === "assignment" && !value) return;
    for (const target of assignedBy(node)) {
      const binding: Binding = value && target.field === "left" ? { kind: "value", value, scope } : { kind: "other" };
      const name = lastName(this.syntax, target);
      if (target.type === "identifier") this.bind(scope, name, binding);
      const { enclosingClass, receives, signature } = scope.owner ?? {};
      const isOfSelf = target.last - target.first === 2 && this.syntax.word(target) === signature?.[0]?.name;
      if (target.type === "attribute" && enclosingClass && receives && isOfSelf)
        addTo(enclosingClass.attributes, name, binding);
    }
  }

  private visitChildren(node: SyntaxNode, scope: Scope, owner: PythonClass | undefined): void {
    for (const child of node.children) this.visit(child, scope, owner);
  }

  private visit(node: SyntaxNode, scope: Scope, owner: PythonClass | undefined): void {
    switch (node.type) {
      case "function_definition": {
        const definition = this.readFunction(node, scope, owner);
        owner?.methods.push(definition);
        return this.bind(scope, definition.name, { kind: "function", definition });
      }
      case "lambda":
        return void this.readFunction(node, scope, undefined);
      case "class_definition":
        return this.readClass(node, scope);
      case "import_statement":
      case "import_from_statement":
        return this.readImport(node, scope);
      case "global_statement":
      case "nonlocal_statement":
        for (const name of node.children)
          scope.outer.set(this.syntax.word(name), node.type === "global_statement" ? "global" : "nonlocal");
        return;
      case "yield":
        if (scope.owner) scope.owner.isGenerator = true;
        break;
      case "call":
        scope.owner?.callees.push(...fieldsOf(node, "function"));
        break;
      default:
        this.readTargets(node, scope);
    }
    this.visitChildren(node, scope, owner);
  }
}
