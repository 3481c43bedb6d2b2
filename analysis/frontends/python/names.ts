/** What names mean, through imports, aliases and base classes, with no regard to the order of statements. */
import { posix } from "node:path";
import { nearestFirst } from "../../index/files";
import type { PythonFiles } from "../../index/python-files";
import { FUNCTION_NAME, isHandleTypeAt, memberAt } from "../../models/python/bindings";
import {
  CHECKED,
  isBindingsModule,
  LOADER_NAMES,
  loadsSharedObject,
  moduleAt,
  SHARED_OBJECT,
} from "../../models/python/modules";
import { CTYPES_NAME, INERT_BASE } from "../../models/python/standard";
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
import { finalResult, isAccessor, lookedUpIn, stripsStatus } from "./proxies";
import { CONTAINER, external, externalName, mergeAll, NONE, type Shape } from "./shapes";
import { argumentsOf, lastName, literalText } from "./tree";

/** How many aliases and imports in a row are followed. It also ends circular ones. */
const MAX_HOPS = 12;

/** A function of such a name that is given a module's name gives the module: `import_module`, `lazy_import`. */
const IMPORTER = /import|lazy/i;

export interface Lineage {
  /** The class and its resolved bases, nearest first. */
  readonly classes: readonly PythonClass[];
  /** The dotted names of the other bases; empty for one that cannot be told. */
  readonly hidden: readonly string[];
}

export class Names {
  /** The bindings that are being resolved, further up the stack. */
  private readonly pending = new Set<Binding | PythonClass | PythonFunction>();

  constructor(
    private readonly files: PythonFiles,
    private readonly readModule: (path: string) => Module | undefined,
  ) {}

  resolve(node: SyntaxNode | undefined, scope: Scope): Shape | undefined {
    const { syntax, functions } = scope.module;
    switch (node?.type) {
      case "identifier":
        return this.named(syntax.word(node), scope);
      case "attribute":
        return this.member(this.resolve(fieldOf(node, "object"), scope), lastName(syntax, node));
      case "parenthesized_expression":
      case "type":
        return this.resolve(node.children[0], scope);
      case "call":
        return this.madeBy(node, scope);
      case "subscript":
        return this.keyed(node, scope);
      case "lambda":
        return { kind: "function", definition: functions.get(node) as PythonFunction };
      case "none":
        return NONE;
      case "list":
      case "dictionary":
        return CONTAINER;
      default:
        return undefined;
    }
  }

  named(name: string, from: Scope): Shape | undefined {
    const scope = scopeOf(name, from);
    if (scope) return this.bound(scope.bindings.get(name) ?? [], scope);
    const globals = globalsOf(from.module);
    return (
      this.starred(name, globals) ??
      (globals.stars.length === 0 || /^[a-z]+$|Error$|^Exception$/.test(name)
        ? external(`builtins.${name}`)
        : undefined)
    );
  }

  member(object: Shape | undefined, name: string): Shape | undefined {
    switch (object?.kind) {
      case "external":
        return external(`${object.name}.${name}`);
      case "module":
        return this.exported(object.path, name);
      case "class":
        return this.attribute(this.lineage(object.definition).classes, name);
      case "instance":
        return this.attribute(this.lineage(object.definition).classes, name) ?? this.forwarded(object.definition, name);
      default:
        return undefined;
    }
  }

  /** What the classes, or their methods, put under that name. */
  attribute(classes: readonly PythonClass[], name: string): Shape | undefined {
    const declarer = classes.find(({ members }) => members.bindings.has(name));
    const declared = declarer ? [this.bound(declarer.members.bindings.get(name) ?? [], declarer.members)] : [];
    const assigned = classes.flatMap(({ attributes, members }) =>
      (attributes.get(name) ?? []).map((binding) => this.bound([binding], members)),
    );
    return mergeAll([...declared, ...assigned]);
  }

  lineage(definition: PythonClass): Lineage {
    const { members, superclasses } = definition;
    const [classes, hidden] = [[definition], [] as string[]];
    this.guarded(definition, () => {
      for (const node of superclasses) {
        const base = this.resolve(node.type === "subscript" ? node.children[0] : node, members.parent ?? members);
        const above = base?.kind === "class" ? this.lineage(base.definition) : undefined;
        classes.push(...(above?.classes ?? []));
        hidden.push(...(above?.hidden ?? [externalName(base)]));
      }
    });
    return { classes, hidden: hidden.filter((name) => !INERT_BASE.test(name)) };
  }

  method(definition: PythonClass, name: string): PythonFunction | undefined {
    const shape = this.attribute(this.lineage(definition).classes, name);
    return shape?.kind === "function" ? shape.definition : undefined;
  }

  /** What the annotation promises of a parameter. */
  annotated({ annotation, fallback, kind }: Parameter, scope: Scope): Shape | undefined {
    const type = kind === "single" ? this.resolve(annotation, scope.parent ?? scope) : undefined;
    const mayBeNone = fallback?.type === "none";
    if (type?.kind === "class") return { kind: "instance", definition: type.definition, mayBeNone };
    const isHandle = isHandleTypeAt(externalName(type)) && (!fallback || fallback.type === "call");
    return isHandle ? { kind: "handle", nullFrom: "the caller" } : undefined;
  }

  private guarded<Result>(key: Binding | PythonClass | PythonFunction, work: () => Result): Result | undefined {
    if (this.pending.has(key) || this.pending.size > MAX_HOPS) return undefined;
    this.pending.add(key);
    try {
      return work();
    } finally {
      this.pending.delete(key);
    }
  }

  private bound(bindings: readonly Binding[], scope: Scope): Shape | undefined {
    // Overloads and a property's setter come before or after the definition that counts.
    const counted = bindings.filter(
      (one) => one.kind !== "function" || !["overload", "setter"].some((mark) => one.definition.specifiers.has(mark)),
    );
    const shapes: (Shape | undefined)[] = [];
    for (const binding of counted) {
      shapes.push(this.guarded(binding, () => this.meaningOf(binding, scope)));
      if (!mergeAll(shapes)) return undefined;
    }
    return mergeAll(shapes);
  }

  private meaningOf(binding: Binding, scope: Scope): Shape | undefined {
    switch (binding.kind) {
      case "import": {
        const module = this.module(binding.module, scope.module.path);
        const dotted = `${binding.module}.${binding.member}`;
        if (moduleAt(dotted)) return external(dotted);
        return binding.member === undefined
          ? module
          : (this.member(module, binding.member) ?? this.submodule(module, binding.member));
      }
      case "function":
        return { kind: "function", definition: binding.definition };
      case "class":
        return { kind: "class", definition: binding.definition };
      case "value":
        return this.resolve(binding.value, binding.scope);
      case "parameter": {
        const { receives, signature, enclosingClass } = scope.owner ?? {};
        const isReceiver = receives && enclosingClass && signature?.[0] === binding.parameter;
        return isReceiver ? { kind: receives, definition: enclosingClass } : this.annotated(binding.parameter, scope);
      }
      default:
        return undefined;
    }
  }

  /** What `__getattr__` gives for a name that the class does not have. */
  private forwarded(proxy: PythonClass, name: string): Shape | undefined {
    const { classes } = this.lineage(proxy);
    if (classes.some(({ members, attributes }) => members.bindings.has(name) || attributes.has(name))) return undefined;
    const methods = classes.flatMap((one) => one.methods);
    const hook = methods.find((method) => method.name === "__getattr__");
    if (!hook) return undefined;
    const target = lookedUpIn(hook, finalResult(hook));
    if (target) return this.guarded(hook, () => this.member(this.resolve(target, hook.locals), name));
    if (!FUNCTION_NAME.test(name) || !methods.some(stripsStatus)) return undefined;
    const modules = methods.flatMap((method) =>
      method.callees.flatMap(({ parent }) => externalName(this.resolve(lookedUpIn(method, parent), method.locals))),
    );
    const module = modules.find((one) => moduleAt(one)?.convention === "tuple");
    return module === undefined ? undefined : external(`${CHECKED}${module}.${name}`);
  }

  /** In a module that loads a library with ctypes, `functions["cudaMalloc"]` is that library's function. */
  private keyed(subscript: SyntaxNode, { module }: Scope): Shape | undefined {
    const key = literalText(module.syntax, fieldOf(subscript, "subscript")) ?? "";
    const isLoaded =
      FUNCTION_NAME.test(key) && LOADER_NAMES.some((word) => globalsOf(module).owner?.mentions.has(word));
    return isLoaded ? external(`${SHARED_OBJECT}.${key}`) : undefined;
  }

  private madeBy(call: SyntaxNode, scope: Scope): Shape | undefined {
    const { syntax } = scope.module;
    const callee = fieldOf(call, "function");
    const named = IMPORTER.test(lastName(syntax, callee)) ? literalText(syntax, argumentsOf(call)[0]) : undefined;
    if (named !== undefined) return /^(?:cuda|cupy|cupy_backends|hip)\b/.test(named) ? external(named) : undefined;
    const shape = this.resolve(callee, scope);
    if (loadsSharedObject(externalName(shape), literalText(syntax, argumentsOf(call)[0])))
      return external(SHARED_OBJECT);
    if (shape?.kind === "class") return { kind: "instance", definition: shape.definition };
    if (shape?.kind !== "function") return undefined;
    // A function that imports a module, loads a library or makes an object on first use, and returns it.
    const { locals } = shape.definition;
    const value = finalResult(shape.definition);
    const isLoader = value?.type === "call" && this.resolve(fieldOf(value, "function"), locals)?.kind === "external";
    const result =
      /^(?:identifier|attribute)$/.test(value?.type ?? "") || isLoader
        ? this.guarded(shape.definition, () => this.resolve(value, locals))
        : undefined;
    if (result?.kind === "instance" && isAccessor(shape.definition)) return { ...result, mayBeNone: false };
    return moduleAt(externalName(result)) ? result : undefined;
  }

  private starred(name: string, { stars, module }: Scope): Shape | undefined {
    for (const star of stars) {
      const isBindings = moduleAt(star) !== undefined;
      const isOwn = isBindings
        ? FUNCTION_NAME.test(name)
          ? moduleAt(star)?.write(memberAt(`${star}.${name}`)?.member ?? "") !== undefined
          : /^CU/.test(name)
        : star === "ctypes" && CTYPES_NAME.test(name);
      if (isOwn) return external(`${star}.${name}`);
      const source = isBindings ? undefined : this.module(star, module.path);
      const found = source?.kind === "module" ? this.sourceOf(source.path) : undefined;
      if (found && globalsOf(found).bindings.has(name)) return this.member(source, name);
    }
    return undefined;
  }

  private module(name: string, from: string): Shape {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const tail = name.slice(dots).replaceAll(".", "/");
    if (dots > 0) return { kind: "module", path: posix.join(from, "../".repeat(dots), tail).replace(/\/$/, "") };
    if (isBindingsModule(name)) return external(name);
    const stems = this.files.named.get(posix.basename(tail)).map((path) => path.replace(/(?:\/__init__)?\.py$/, ""));
    // An absolute name starts in a folder that is no package, or beside a script.
    const isOnPath = (stem: string): boolean => {
      const root = stem.slice(0, -tail.length - 1);
      return (
        stem.endsWith(`/${tail}`) &&
        (!this.exists(`${root}/__init__.py`) || (root === posix.dirname(from) && `${stem}.py` !== from))
      );
    };
    const path = nearestFirst(from, stems.filter(isOnPath))[0];
    return path === undefined ? external(name) : { kind: "module", path };
  }

  private exists(path: string): boolean {
    return this.files.named.get(posix.basename(path.replace(/(?:\/__init__)?\.py$/, ""))).includes(path);
  }

  private fileOf(stem: string): string | undefined {
    return [`${stem}/__init__.py`, `${stem}.py`].find((path) => this.exists(path));
  }

  private sourceOf(stem: string): Module | undefined {
    const path = this.fileOf(stem);
    return path === undefined ? undefined : this.readModule(path);
  }

  private submodule(module: Shape, name: string): Shape | undefined {
    const path = module.kind === "module" ? `${module.path}/${name}` : undefined;
    return path !== undefined && this.fileOf(path) ? { kind: "module", path } : undefined;
  }

  private exported(path: string, name: string): Shape | undefined {
    const source = this.sourceOf(path);
    const globals = source && globalsOf(source);
    const bindings = globals?.bindings.get(name);
    if (globals && bindings) return this.bound(bindings, globals);
    return this.submodule({ kind: "module", path }, name) ?? (globals && this.starred(name, globals));
  }
}
