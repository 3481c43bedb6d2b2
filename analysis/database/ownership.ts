/** What classes and the rest of the project do with the resources that fields and globals hold. */
import areEqual from "fast-deep-equal/es6";
import { haveSameItems, type Dependencies, type Table } from "../base/memo";
import { isBeyondCatalog } from "../checkers/inferred-model/checker";
import type { Home } from "../checkers/resources/losses";
import type { InferredModel, SummaryProvider } from "../engine/context";
import { summarize } from "../engine/summarize";
import { isLocated, pointersIn, type Location, type SymbolicValue } from "../engine/symbolic-values";
import { isHeader } from "../index/files";
import { keys } from "../index/name-index";
import type { Call, Cfg } from "../ir/cfg";
import { isCalledAtOnce, memberAt, placeIn, releasesSomething } from "../ir/search";
import { listedFunction } from "../models/lookup";
import { isReleaseName } from "../models/naming";
import type { ResourceKind, Setting } from "../models/types";
import { baseName } from "../syntax/declarators";
import type { ClassOutline, FunctionOutline } from "../syntax/outline-types";
import { ancestorsOf } from "../syntax/tree";
import type { Project } from "./project";

/** A field whose name more functions than this use is taken to be released by one of them. */
const MAX_USERS = 200;

/** A larger function that returns a field is not taken for its getter. */
const MAX_GETTER_SIZE = 100;

function returnsNothing({ returnType }: FunctionOutline): boolean {
  return baseName(returnType) === "void" && returnType?.indirections === 0;
}

/** The calls of free functions that the catalog does not know, and that do not lead to one that it knows. */
function unknownCalls({ nodes }: Cfg, summaryProvider: SummaryProvider): Call[] {
  return nodes.flatMap(({ instruction }) =>
    instruction.kind === "call" && !instruction.receiver && isBeyondCatalog(instruction, summaryProvider)
      ? instruction
      : [],
  );
}

function isAt(location: Location, home: Home): boolean {
  if (location.kind === "pointee") return comesFrom(location.object, home);
  if (location.kind === "variable" || location.name !== home.name) return false;
  // A field of a class that could not be told may be this one.
  return (
    location.kind === "global" ||
    home.kind === "global" ||
    typeof location.owner !== "object" ||
    location.owner.name === home.owner.name
  );
}

function comesFrom(symbolic: SymbolicValue, home: Home): boolean {
  return pointersIn(symbolic).some((pointer) => isLocated(pointer) && isAt(pointer.location, home));
}

/** Undefined if not all of them are known. */
type Functions = readonly FunctionOutline[] | undefined;

function areSameFunctions(before: Functions, after: Functions): boolean {
  return before && after ? haveSameItems(before, after) : before === after;
}

export class Ownership {
  /** The destructor and the methods that it calls; undefined if one of them is unresolved. */
  readonly teardown: Table<ClassOutline, Functions>;
  readonly inferredModel: Table<ClassOutline, InferredModel>;
  /** The files that include a file, directly or not, and itself. */
  readonly audience: Table<string, readonly string[]>;
  private readonly fieldUsers: Table<ClassOutline, Table<string, Functions>>;
  private readonly mayBeGetter: Table<FunctionOutline, boolean>;
  private readonly cleanedUp: Table<ClassOutline, Table<string, boolean>>;
  /** For a function, by the class of a field, then by the name of the field or global. */
  private readonly releasing: Table<FunctionOutline, Table<ClassOutline | undefined, Table<string, boolean>>>;

  constructor(
    private readonly project: Project,
    dependencies: Dependencies,
  ) {
    this.teardown = dependencies.table((owner) => this.findTeardown(owner), areSameFunctions);
    this.mayBeGetter = dependencies.table((outline) => !returnsNothing(outline) && outline.size < MAX_GETTER_SIZE);
    this.fieldUsers = dependencies.table((owner) =>
      dependencies.table((name) => this.usersOf({ kind: "field", name, owner }, owner.body.path), areSameFunctions),
    );
    this.cleanedUp = dependencies.table((owner) =>
      dependencies.table((field) => this.teardown.get(owner)?.some(({ mentions }) => mentions.has(field)) ?? true),
    );
    this.inferredModel = dependencies.table((owner) => this.learn(owner), areEqual);
    this.releasing = dependencies.table((outline) =>
      dependencies.table((owner) =>
        dependencies.table((name) =>
          this.findRelease(outline, owner ? { kind: "field", name, owner } : { kind: "global", name }),
        ),
      ),
    );
    this.audience = dependencies.table((path) => {
      const files = new Set([path]);
      for (const file of files) for (const includer of project.files.includers.get(file)) files.add(includer);
      return [...files];
    });
  }

  cleansUp(owner: ClassOutline, field: string): boolean {
    return this.cleanedUp.get(owner).get(field);
  }

  /** Whether any function may release what the field or global holds, or hands it on. `acquirer` fills it. */
  isReleasedSomewhere(home: Home, acquirer: FunctionOutline): boolean {
    if (home.kind === "field" && !this.teardown.get(home.owner)) return true;
    const users =
      home.kind === "field" ? this.fieldUsers.get(home.owner).get(home.name) : this.usersOfGlobal(home, acquirer);
    if (!users) return true;
    const inTeardown = home.kind === "field" ? this.teardown.get(home.owner) : [];
    return users.some((outline) => {
      const isOwn = outline === acquirer || (home.kind === "field" && outline.name === home.owner.name);
      // Releasing the old value to make room for a new one, or undoing a failed start, does not release the last one.
      const countsAnyway = inTeardown?.includes(outline) || (home.kind === "global" && outline === acquirer);
      return isOwn && !countsAnyway ? this.storesReleaser(outline, home) : this.releases(outline, home);
    });
  }

  /** It assigns or passes on a lambda that releases the field later. One that initializes a local is a scope guard. */
  private storesReleaser(outline: FunctionOutline, { name }: Home): boolean {
    const cfg = this.project.cfg(outline);
    return (cfg?.lambdas ?? []).some((lambda) => {
      const written = lambda.body.parent;
      const statement = ancestorsOf(written).find(({ type }) => /(?:^declaration|_statement)$/.test(type));
      if (!written || statement?.type !== "expression_statement" || isCalledAtOnce(lambda)) return false;
      return releasesSomething(lambda) && lambda.syntax.tokensOf(written).some(({ text }) => text === name);
    });
  }

  /**
   * Virtual memory is often freed by its address alone: the handle is retained from the address, then released once
   * for that and once for its creation. Where code in reach does so, a mapped handle that is dropped is not lost.
   */
  recoversHandles(kind: ResourceKind, path: string): boolean {
    const retains = kind.acquire.filter(({ recovers }) => recovers).map(({ name }) => name);
    const { files } = this.project;
    const isPartOf = (outline: FunctionOutline): boolean => {
      const calls = (this.project.cfg(outline)?.nodes ?? []).flatMap(({ instruction }) =>
        instruction.kind === "call" ? instruction.name : [],
      );
      const count = (names: readonly string[]): number => calls.filter((name) => names.includes(name)).length;
      return count(retains) > 0 && count(kind.release.map(({ name }) => name)) > count(retains);
    };
    return retains.some((name) =>
      [...files.included.get(path)].some((file) => files.functionsMentioning(file, name).some(isPartOf)),
    );
  }

  /** A function, other than `acquirer`, that takes the struct and releases another of its fields. */
  destroyFunction(owner: ClassOutline, acquirer: FunctionOutline): FunctionOutline | undefined {
    const { path } = acquirer.span;
    // It may also get the struct from an opaque id.
    const takesStruct = ({ parameters, mentions }: FunctionOutline): boolean =>
      mentions.has(owner.name) ||
      parameters.some(
        ({ type }) => this.project.symbols.resolve(type, { path, scope: acquirer.scope }).outline === owner,
      );
    const candidates = this.project.files.functionsWhere(
      path,
      (outline) => outline !== acquirer && isReleaseName(outline.name) && takesStruct(outline),
    );
    const releasing = candidates.filter((outline) =>
      owner.fields.some(
        ({ name }) => outline.mentions.has(name) && this.releases(outline, { kind: "field", name, owner }),
      ),
    );
    // One that another calls, or that names fewer fields, releases only a part.
    const isHelper = ({ name }: FunctionOutline): boolean => releasing.some(({ mentions }) => mentions.has(name));
    const worth = (outline: FunctionOutline): number =>
      isHelper(outline) ? 0 : owner.fields.filter(({ name }) => outline.mentions.has(name)).length;
    return releasing.toSorted((one, other) => worth(other) - worth(one))[0];
  }

  private usersOfGlobal(home: Home, { name, span: { path } }: FunctionOutline): Functions {
    const global = this.project.symbols.global(home.name, path);
    // Any file may name a global that is not static.
    return global && (global.isStatic || name === "main") ? this.usersOf(home, path) : undefined;
  }

  /** A file of inline definitions sees the declaration without including it. */
  private filesThatSee(home: Home, declaredIn: string): string[] {
    const { files } = this.project;
    const owner = home.kind === "field" ? home.owner : undefined;
    const withMethods = (owner?.prototypes ?? []).flatMap(({ name }) =>
      files.index.files(keys.function(`${owner?.name}::${name}`)).filter(isHeader),
    );
    const including = isHeader(declaredIn) ? this.audience.get(declaredIn) : [declaredIn];
    return [...new Set([...including, ...(owner ? withMethods : files.direct.get(declaredIn))])];
  }

  private usersOf(home: Home, declaredIn: string): Functions {
    const { files } = this.project;
    const paths = this.filesThatSee(home, declaredIn);
    const using = (name: string): FunctionOutline[] => paths.flatMap((path) => files.functionsMentioning(path, name));
    const direct = using(home.name);
    const getters = direct.filter((outline) => this.mayBeGetter.get(outline) && this.returns(outline, home));
    const mayRelease = ({ mentions }: FunctionOutline): boolean =>
      [...mentions].some(
        (name) =>
          isReleaseName(name) || (listedFunction(name) ?? this.project.symbols.configured.named(name))?.releases.length,
      );
    if (getters.some(({ name }) => name.startsWith("operator") || isReleaseName(name))) return undefined;
    const users = [...new Set([...direct, ...getters.flatMap(({ name }) => using(name).filter(mayRelease))])];
    return users.length > MAX_USERS ? undefined : users;
  }

  private returns(outline: FunctionOutline, home: Home): boolean {
    return (
      this.project.summaryProvider.summary(outline)?.outcomes.some(({ result }) => comesFrom(result, home)) ?? false
    );
  }

  private releases(outline: FunctionOutline, home: Home): boolean {
    return this.releasing
      .get(outline)
      .get(home.kind === "field" ? home.owner : undefined)
      .get(home.name);
  }

  private findRelease(outline: FunctionOutline, home: Home): boolean {
    const namesRelease = (name: string): boolean =>
      isReleaseName(name) || /^(?:reset|(?:unique|shared)_ptr|swap|exchange)$/.test(name);
    // A destructor that releases nothing may put the handle back into a pool.
    const mayHandOn = outline.name.startsWith("~") || [...outline.mentions].some(namesRelease);
    if (!mayHandOn && !this.project.summaryProvider.hints(outline).closes) return false;
    const cfg = this.project.cfg(outline);
    if (!cfg) return true;
    let found = false;
    const acquired = new Set<string>();
    const isOurs = (symbolic: SymbolicValue): boolean =>
      comesFrom(symbolic, home) || pointersIn(symbolic).some(({ key }) => acquired.has(key));
    const watch = (inner: Cfg): boolean => {
      const summary = summarize(inner, this.project.summaryProvider, {
        name: "release of a member",
        release: (_, { pointers }) => (found ||= pointers.some(isOurs)),
        unresolvedCall: (_, { call, symbolicValues }) =>
          (found ||= isReleaseName(call.name) && symbolicValues.some(isOurs)),
        // Given to a smart pointer or another object's field, which may release it.
        write: (_, { location, value }) =>
          (found ||= location.owning === true && value.kind !== "address" && comesFrom(value, home)),
        // What a destructor gives to an unresolved function has no other way to go.
        escape: (_, values) =>
          (found ||= cfg.role === "destructor" && [...values.values()].some((value) => comesFrom(value, home))),
        preNode: (_, state) => {
          for (const { location, value } of state.bindings.values()) {
            if (isAt(location, home)) for (const { key } of pointersIn(value)) acquired.add(key);
          }
        },
      });
      const keeps = summary?.outcomes.some(({ effects }) =>
        effects.some(({ kind, symbolic }) => kind === "escaped" && comesFrom(symbolic, home)),
      );
      return !summary || keeps === true || inner.lambdas.some(watch);
    };
    return watch(cfg) || found;
  }

  private findTeardown(owner: ClassOutline): FunctionOutline[] | undefined {
    const { symbols } = this.project;
    const declared = owner.prototypes.find(({ name }) => name === `~${owner.name}`);
    if (!declared || declared.specifiers.has("default")) return [];
    const destructor = symbols.destructor(owner);
    if (!destructor) return this.isDefaultedOutside(owner) ? [] : undefined;
    const found = new Set([destructor]);
    for (const { mentions } of found) {
      for (const name of mentions) {
        const method = name === owner.name ? undefined : symbols.method(owner, name);
        for (const outline of method ? symbols.definitions(method.owner, name) : []) found.add(outline);
      }
    }
    return [...found];
  }

  private isDefaultedOutside(owner: ClassOutline): boolean {
    const { files } = this.project;
    const isDefaultedIn = (path: string): boolean =>
      files.declarations
        .get(path)
        .prototypes.some(({ name, specifiers }) => name === `~${owner.name}` && specifiers.has("default"));
    return [owner.body.path, ...files.includers.get(owner.body.path)].some(
      (path) => files.spells(path, `~${owner.name}`) && isDefaultedIn(path),
    );
  }

  private learn(owner: ClassOutline): InferredModel {
    const resources = new Map<string, ResourceKind>();
    const settings = new Map<string, Setting>();
    const destructor = this.teardown.get(owner)?.[0];
    const cfg = destructor && this.project.cfg(destructor);
    for (const { name, arguments: values } of cfg ? unknownCalls(cfg, this.project.summaryProvider) : []) {
      const members = values.map(placeIn).map(memberAt);
      members.forEach((member, argument) => {
        if (member === undefined) return;
        if (!isReleaseName(name)) {
          settings.set(member, {
            shape: "setting",
            id: name,
            noun: `what ${name} sets`,
            get: [],
            set: [{ name, argument }],
          });
        } else if (argument === members.findLastIndex(Boolean)) {
          const release = [{ name, argument, arity: values.length, byAddress: values[argument]?.kind === "address" }];
          resources.set(member, {
            id: name,
            noun: "resource",
            type: "",
            representation: "opaque",
            livesInContext: false,
            acquire: [],
            release,
          });
        }
      });
    }
    return { resources, settings };
  }
}
