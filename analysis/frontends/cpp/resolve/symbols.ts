import { flatMap } from "../../../base/collections";
import { haveSameItems, type Dependencies, type Table } from "../../../base/memo";
import { remembering } from "../../../base/remember";
import { distance, isHeader, nearestFirst, type Files } from "../../../index/files";
import { fileName, keys } from "../../../index/name-index";
import type { ConfiguredFunctions } from "../../../models/configured";
import { listedFunction } from "../../../models/lookup";
import type { Library } from "../../../models/types";
import { preferUsual } from "../../../syntax/conditions";
import { baseName, type Declared, type Type } from "../../../syntax/declarators";
import type { Alias, ClassOutline, FunctionOutline, Prototype } from "../../../syntax/outline-types";

/** Where a name is used. */
export interface Viewpoint {
  readonly path: string;
  readonly scope: readonly string[];
}

export interface Field {
  readonly owner: ClassOutline;
  readonly declared: Declared;
}

/** Bounds chains of aliases and of base classes, which broken code can make circular. */
const MAX_CHAIN = 8;
/** A name that more source files than this define, such as `run`, is looked for in the nearest ones only. */
const MAX_SOURCE_CANDIDATES = 6;

const stem = remembering((path) => fileName(path).split(".")[0]);

function sharedPrefix(one: readonly string[], other: readonly string[]): number {
  const index = one.findIndex((name, at) => name !== other[at]);
  return index < 0 ? one.length : index;
}

/** Those that fit the written qualifiers and lie in the scopes closest to the viewpoint. */
function closest<Item extends { readonly scope: readonly string[] }>(
  items: readonly Item[],
  qualifiers: readonly string[],
  from: Viewpoint,
): Item[] {
  if (items.length === 0) return [];
  const qualifier = qualifiers.at(-1);
  const fitting = items.filter(({ scope }) => qualifier === undefined || scope.includes(qualifier));
  const rank = ({ scope }: Item): number => {
    const shared = sharedPrefix(scope, from.scope);
    return shared === scope.length ? shared * 2 + 1 : shared * 2;
  };
  const best = Math.max(...fitting.map(rank));
  return fitting.filter((item) => rank(item) === best);
}

export function insideOf(outline: ClassOutline): Viewpoint {
  return { path: outline.body.path, scope: [...outline.scope, outline.name] };
}

/** From where the names in a function are looked up. */
export function viewpointOf({ span, scope }: FunctionOutline): Viewpoint {
  return { path: span.path, scope };
}

/** Finds the classes, aliases and functions that names refer to. */
export class Symbols {
  private readonly types: Table<string, Table<string, readonly (ClassOutline | Alias)[]>>;
  private readonly lineages: Table<ClassOutline, readonly ClassOutline[]>;
  private readonly freeFunctions: Table<string, Table<string, readonly FunctionOutline[]>>;

  constructor(
    private readonly files: Files,
    dependencies: Dependencies,
    readonly configured: ConfiguredFunctions,
  ) {
    this.types = dependencies.table((path) => dependencies.table((name) => this.findTypes(path, name), haveSameItems));
    this.lineages = dependencies.table((outline) => this.findLineage(outline), haveSameItems);
    this.freeFunctions = dependencies.table((path) =>
      dependencies.table((name) => this.findFunctions(path, name), haveSameItems),
    );
  }

  /** The type with its aliases replaced, and its class if that is resolved. */
  resolve(written: Type, from: Viewpoint): { type: Type; outline: ClassOutline | undefined } {
    let type = written;
    for (let step = 0; step < MAX_CHAIN && type.name[0] !== "std"; step++) {
      const found = closest(this.types.get(from.path).get(baseName(type)), type.name.slice(0, -1), from);
      // Of a class that an `#if` defines twice, the one under `#else` is that of the default build.
      const classes = found.filter((item) => "fields" in item);
      const outline = classes.findLast(({ body }) => body.path === classes[0]?.body.path);
      if (outline) return { type, outline };
      const alias = found[0] as Alias | undefined;
      if (!alias || baseName(alias.type) === baseName(type)) break;
      const indirections = type.indirections + alias.type.indirections;
      const templateArguments =
        type.templateArguments.length > 0 ? type.templateArguments : alias.type.templateArguments;
      const [isConst, isVolatile] = [type.isConst || alias.type.isConst, type.isVolatile || alias.type.isVolatile];
      type = { ...type, name: alias.type.name, templateArguments, indirections, isConst, isVolatile };
    }
    return { type, outline: undefined };
  }

  ownerOf(outline: FunctionOutline): ClassOutline | undefined {
    const name = outline.scope.at(-1);
    if (outline.enclosingClass || name === undefined) return outline.enclosingClass;
    const classes = this.types
      .get(outline.span.path)
      .get(name)
      .filter((item) => "fields" in item);
    const outer = outline.scope.at(-2);
    const nested = classes.filter(({ scope }) => scope.at(-1) === outer);
    const owner = closest(nested.length > 0 ? nested : classes, [], {
      path: outline.span.path,
      scope: outline.scope,
    })[0];
    return owner?.prototypes.some((prototype) => prototype.name === outline.name) ? owner : undefined;
  }

  /** The class and its resolved bases, nearest first. */
  lineage(outline: ClassOutline): readonly ClassOutline[] {
    return outline.bases.length === 0 ? [outline] : this.lineages.get(outline);
  }

  private findLineage(outline: ClassOutline): ClassOutline[] {
    const classes = new Set([outline]);
    for (const derived of classes) {
      for (const base of derived.bases) {
        const found = this.resolve(base, { path: derived.body.path, scope: derived.scope }).outline;
        if (found && classes.size < MAX_CHAIN) classes.add(found);
      }
    }
    return [...classes];
  }

  field(outline: ClassOutline, name: string): Field | undefined {
    for (const owner of this.lineage(outline)) {
      const declared = owner.fields.find((field) => field.name === name);
      if (declared) return { owner, declared };
    }
    return undefined;
  }

  /** The nearest class of the lineage that declares the method, with its declarations. */
  method(outline: ClassOutline, name: string): { owner: ClassOutline; prototypes: Prototype[] } | undefined {
    for (const owner of this.lineage(outline)) {
      const prototypes = owner.prototypes.filter((prototype) => prototype.name === name);
      if (prototypes.length > 0) return { owner, prototypes };
    }
    return undefined;
  }

  /** The definitions of a method that the class itself declares. */
  definitions(owner: ClassOutline, name: string): FunctionOutline[] {
    if (!owner.prototypes.some((prototype) => prototype.name === name)) return [];
    const { path } = owner.body;
    const elsewhere = nearestFirst(path, this.files.index.files(keys.function(`${owner.name}::${name}`)));
    const found = flatMap([...new Set([path, ...elsewhere])], (file) => this.files.functionsNamed(file, name)).filter(
      (outline) => this.ownerOf(outline) === owner,
    );
    return preferUsual(found);
  }

  /** The functions of that name in its file, itself among them. */
  namesakes({ span, name }: FunctionOutline): readonly FunctionOutline[] {
    return this.files.functionsNamed(span.path, name);
  }

  destructor(owner: ClassOutline): FunctionOutline | undefined {
    return this.definitions(owner, `~${owner.name}`)[0];
  }

  functions(name: string, qualifiers: readonly string[], from: Viewpoint): FunctionOutline[] {
    const named = this.freeFunctions.get(from.path).get(name);
    const found = closest(named, qualifiers, from);
    const namespace = found.length === 0 && named.length > 0 ? this.aliasedBy(qualifiers.at(-1), from.path) : undefined;
    return preferUsual(namespace === undefined ? found : closest(named, [namespace], from));
  }

  /** The last name of the namespace, after `namespace alias = outer::inner;`. */
  private aliasedBy(alias: string | undefined, path: string): string | undefined {
    for (const file of alias === undefined ? [] : this.files.included.get(path)) {
      const found = this.files.namespaceAliases.get(file).find(([name]) => name === alias);
      if (found) return found[1];
    }
    return undefined;
  }

  /** Whether the file is a stub, mock or port of the library, whose bodies say nothing of the real one. */
  implementsLibrary(path: string, library: Library): boolean {
    const isOfLibrary = ({ name, enclosingClass }: FunctionOutline): boolean =>
      !enclosingClass && listedFunction(name)?.library === library;
    return this.files.functionsWhere(path, isOfLibrary).length > 0;
  }

  /** The declarations in the file itself. */
  prototypes(name: string, path: string): Prototype[] {
    return this.files.declared(path, ({ prototypes }) => prototypes.filter((prototype) => prototype.name === name));
  }

  /** Its parameters as the declaration gives them that has their defaults: in its class, its file or its own header. */
  withDefaults(outline: FunctionOutline): readonly Declared[] {
    const { name, parameters, span } = outline;
    if (outline.enclosingClass || parameters.some(({ hasInitializer }) => hasInitializer)) return parameters;
    const own = stem(span.path);
    const prototypes =
      this.ownerOf(outline)?.prototypes ??
      flatMap([...this.files.included.get(span.path)], (path) =>
        stem(path) === own ? this.prototypes(name, path) : [],
      );
    const alike = prototypes.filter((one) => one.name === name && one.parameters.length === parameters.length);
    const declaring = alike.filter((one) => one.parameters.some(({ hasInitializer }) => hasInitializer));
    return declaring.length === 1 ? (declaring[0] as Prototype).parameters : parameters;
  }

  global(name: string, path: string): Declared | undefined {
    return this.files.declared(path, ({ globals }) => globals.find((global) => global.name === name));
  }

  private findTypes(path: string, name: string): (ClassOutline | Alias)[] {
    const files = new Set([
      path,
      ...nearestFirst(path, this.files.inReach(path, this.files.index.files(keys.type(name)))),
    ]);
    return flatMap([...files], (file) => this.files.typesNamed(file, name));
  }

  private findFunctions(path: string, name: string): FunctionOutline[] {
    const definedIn = (file: string): FunctionOutline[] =>
      this.files.functionsNamed(file, name).filter((outline) => !this.ownerOf(outline));
    const definers = this.files.index.definers.get(name).function;
    const visible = flatMap([...new Set([path, ...this.files.inReach(path, definers)])], definedIn);
    if (visible.length > 0) return visible;
    const sources = nearestFirst(path, definers).filter((file) => !isHeader(file));
    const linked = flatMap(sources.slice(0, MAX_SOURCE_CANDIDATES), definedIn);
    const external = linked.filter((outline) => !outline.isInternal);
    const nearest = Math.min(...external.map(({ span }) => distance(path, span.path)));
    return external.filter(({ span }) => distance(path, span.path) === nearest);
  }
}
