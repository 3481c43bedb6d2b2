import { haveSameItems, type Table } from "../../base/memo";
import { interned } from "../../base/remember";
import { orUnreadable, readable, Unreadable } from "../../base/unreadable";
import type { ResourceFacts } from "../../checkers/resources/losses";
import { CALL_DEPTH, type Hints } from "../../engine/context";
import type { NamedScope } from "../../frontends/language";
import {
  scopeOf,
  type Module,
  type PythonClass,
  type PythonFunction,
  type Scope,
} from "../../frontends/python/definitions";
import { withoutKernels } from "../../frontends/python/device-code";
import { PYTHON } from "../../frontends/python/language";
import type { Surroundings } from "../../frontends/python/lower/builder";
import { looksUpError } from "../../frontends/python/lower/checks";
import { lowerFunction } from "../../frontends/python/lower/function";
import { Names } from "../../frontends/python/names";
import { isAssertedToFail } from "../../frontends/python/negative-tests";
import type { PythonCfg } from "../../frontends/python/notes";
import { outlineModule } from "../../frontends/python/outline";
import { scopesIn } from "../../frontends/python/scopes";
import { externalName, isResult, mergeAll, type Shape } from "../../frontends/python/shapes";
import { countSyntaxErrors, parseModule } from "../../frontends/python/syntax";
import { lastName } from "../../frontends/python/tree";
import type { Node } from "../../ir/cfg";
import { lastName as unqualified } from "../../models/configured";
import { listedFunction, type ApiFunction } from "../../models/lookup";
import { CALL_IN_TEXT, FUNCTION_NAME, functionAt, KEY_IN_TEXT, NAME_IN_TEXT } from "../../models/python/bindings";
import { UNPREFIXED_IN_TEXT } from "../../models/python/modules";
import { KERNEL_DECORATORS } from "../../models/python/standard";
import { namesIn } from "../../syntax/outline-types";
import type { SyntaxNode } from "../../syntax/parser";
import type { FrontEnd, SkippedFunction, UnreleasedMember } from "../front-end";
import type { Project } from "../project";
import { isGivenItsResult } from "./acquisitions";
import { unreleasedAttribute } from "./ownership";
import { cleansUp } from "./teardowns";

type Question = (definition: PythonFunction) => boolean;

function opens({ acquires, bracket, setting }: ApiFunction): boolean {
  return acquires.length > 0 || bracket?.role === "open" || setting !== undefined;
}

function closes({ releases, bracket, isTeardown }: ApiFunction): boolean {
  return releases.length > 0 || bracket?.role === "close" || isTeardown === true;
}

export class PythonFrontEnd implements FrontEnd {
  readonly language = PYTHON;
  readonly names: Names;
  parsedTokens = 0;
  /** Whether the function calls CUDA, by itself or through what it calls. */
  private readonly usesCuda: Question;
  private readonly changesAnything: Question;
  private readonly allHints: Table<PythonFunction, Hints>;
  private readonly modules: Table<string, Module | Unreadable>;
  private readonly imported = new Set<string>();
  private readonly callees: Table<PythonFunction, readonly PythonFunction[]>;
  /** The functions and classes of all files that call CUDA. */
  private readonly namesNearCuda: Table<undefined, ReadonlySet<string>>;
  /** By the catalog's names, the functions that it calls in modules which drop their prefixes, or by a key. */
  private readonly unprefixedCalls: Table<PythonFunction, readonly string[]>;
  /** The functions of the configuration's resources. */
  readonly ownFunctions: readonly string[];
  private readonly surroundings: Surroundings;

  constructor(private readonly project: Project) {
    const { dependencies, files } = project;
    this.ownFunctions = project.settings.resources
      .flatMap(({ acquire, release }) => [...acquire, ...release])
      .map((row) => unqualified(row.function));
    this.modules = dependencies.table((path) => orUnreadable(() => this.parse(path)));
    this.names = new Names(files.python, (path) => this.readable(path));
    const definedIn = files.lasting("names near CUDA", (_, text) => this.namesNearCudaIn(text), haveSameItems);
    this.namesNearCuda = dependencies.table(
      () => new Set(files.python.all().flatMap((path) => definedIn.get(path))),
      haveSameItems,
    );
    const dropsPrefixes = files.lasting(
      "unprefixed bindings",
      (_, text) => UNPREFIXED_IN_TEXT.test(text) || KEY_IN_TEXT.test(text),
    );
    this.unprefixedCalls = dependencies.table((definition) =>
      dropsPrefixes.get(definition.span.path) ? this.findUnprefixedCalls(definition) : [],
    );
    this.callees = dependencies.table((definition) => this.findCallees(definition));
    const calling = (isWanted: (api: ApiFunction) => boolean): Question =>
      this.leadingTo(
        (names) =>
          names.flatMap((name) => listedFunction(name) ?? project.symbols.configured.named(name) ?? []).some(isWanted),
        CALL_DEPTH,
      );
    const [leadsToOpening, leadsToClosing] = [calling(opens), calling(closes)];
    this.usesCuda = this.leadingTo((names) => names.length > 0, CALL_DEPTH);
    this.changesAnything = calling((api) => (opens(api) && api.setting?.role !== "get") || closes(api));
    this.allHints = dependencies.table((definition) => ({
      opens: leadsToOpening(definition),
      saves: leadsToOpening(definition),
      allocates: false,
      closes: leadsToClosing(definition),
      leaves: ["raise", "assert", "exit"].some((word) => definition.mentions.has(word)),
    }));
    this.surroundings = this.surroundingsAt(CALL_DEPTH, leadsToOpening);
  }

  /** Throws `Unreadable`. */
  module(path: string): Module {
    return readable(this.modules.get(path));
  }

  /** For a module that another one needs. */
  readable(path: string): Module | undefined {
    this.imported.add(path);
    const module = this.modules.get(path);
    return module instanceof Unreadable ? undefined : module;
  }

  functions(path: string): PythonFunction[] {
    return [...this.module(path).functions.values()];
  }

  /** Any statement can bind a name that other code reads. */
  separateFunctions(): [] {
    return [];
  }

  /** An open bracket can swallow the functions after it. */
  unrecognisedFunctions(path: string): SkippedFunction[] {
    const module = this.modules.get(path);
    if (module instanceof Unreadable || module.errors.length === 0) return [];
    const text = this.project.files.text.get(path) ?? "";
    const parsed = new Set([...module.functions.values()].map(({ nameSpan }) => nameSpan.start));
    return scopesIn(text).flatMap((scope) => {
      const code = text.slice(scope.start, scope.end);
      const [head, name] = /^\s*(?:async\s+)?def\s+(\w+)/.exec(code) ?? [];
      if (head === undefined || name === undefined || !CALL_IN_TEXT.test(code)) return [];
      const span = { path, start: scope.start + head.length - name.length, end: scope.start + head.length };
      return parsed.has(span.start) ? [] : { name, span, reason: "a syntax error in it or above it hides it" };
    });
  }

  scopes(path: string): NamedScope[] {
    return scopesIn(this.project.files.text.get(path) ?? "");
  }

  parsedScopes(path: string): NamedScope[] {
    const functions = orUnreadable(() => this.functions(path));
    const names = functions instanceof Unreadable ? [] : functions.map(({ nameSpan }) => nameSpan.start);
    return this.scopes(path).filter(({ start, end }) => names.some((name) => start <= name && name < end));
  }

  countSyntaxErrors(path: string, text: string): number {
    return countSyntaxErrors(this.project.parsers.python, path, text);
  }

  /** Frees a module that no other has imported. */
  finishWith(path: string): void {
    if (this.imported.has(path)) return;
    const module = this.modules.get(path);
    if (!(module instanceof Unreadable)) this.parsedTokens -= module.syntax.tokens.length;
    this.modules.forget(path);
  }

  /** Whether it can have a finding. A nested function is checked with the one around it. */
  matters(definition: PythonFunction): boolean {
    const { isNested, node, signature, locals, enclosingClass, mentions, specifiers } = definition;
    if (isNested || node.type === "lambda") return false;
    if (this.cudaNamesIn(definition).length > 0) return true;
    if (KERNEL_DECORATORS.some((mark) => specifiers.has(mark))) return false;
    if (!this.project.prefilters) return true;
    const mayTestHandle =
      signature.some((parameter) => this.names.annotated(parameter, locals)?.kind === "handle") ||
      enclosingClass?.methods.some((method) => this.cudaNamesIn(method).length > 0) === true;
    if (mayTestHandle && ["if", "while", "assert"].some((word) => mentions.has(word))) return true;
    const givesCudaValue = (callee: PythonFunction): boolean => {
      const shape = this.surroundings.resultOf(callee);
      return isResult(shape) || shape?.kind === "handle" || looksUpError(callee);
    };
    return this.changesAnything(definition) || this.callees.get(definition).some(givesCudaValue);
  }

  hints(definition: PythonFunction): Hints {
    return this.allHints.get(definition);
  }

  textAround({ span }: PythonFunction): string {
    return this.project.files.text.get(span.path) ?? "";
  }

  lower(definition: PythonFunction): PythonCfg {
    return lowerFunction(definition, this.surroundings);
  }

  isExpectedToAcquireNothing(cfg: PythonCfg, node: Node): boolean {
    return (
      (node.syntax !== undefined && isAssertedToFail(cfg, node.syntax)) || isGivenItsResult(this.project, cfg, node)
    );
  }

  classesNamed(path: string, name: string): PythonClass[] {
    return [...(this.readable(path)?.classes.values() ?? [])].filter((one) => one.name === name);
  }

  cleansUp(owner: PythonClass, field: string): boolean {
    return cleansUp(this.project, owner, field);
  }

  unreleasedMember(cfg: PythonCfg, resource: ResourceFacts): UnreleasedMember | undefined {
    return unreleasedAttribute(this.project, cfg, resource);
  }

  private parse(path: string): Module {
    const text = withoutKernels(
      this.project.files.text.get(path) ?? "",
      (body) => NAME_IN_TEXT.test(body) || this.ownFunctions.some((name) => body.includes(name)),
    );
    const parsed = parseModule(this.project.parsers.python, path, text);
    this.parsedTokens += parsed.syntax.tokens.length;
    return outlineModule(path, parsed);
  }

  /** The CUDA functions, and those of the configuration's resources, that its own text names. */
  private cudaNamesIn(definition: PythonFunction): string[] {
    const { locals, block, mentions } = definition;
    const unprefixed = this.unprefixedCalls.get(definition);
    const isCuda = (name: string): boolean => FUNCTION_NAME.test(name) || this.ownFunctions.includes(name);
    if (locals.kind !== "module") return [...mentions, ...unprefixed].filter(isCuda);
    const code = block.children.filter(({ type }) => !/_definition$|^import_/.test(type));
    return [...namesIn(code.flatMap((statement) => locals.module.syntax.tokensOf(statement))), ...unprefixed].filter(
      isCuda,
    );
  }

  private findUnprefixedCalls(definition: PythonFunction): string[] {
    const { locals, span } = definition;
    const isInside = (inner: PythonFunction): boolean =>
      locals.kind !== "module" && span.start <= inner.span.start && inner.span.end <= span.end;
    return [...locals.module.functions.values()]
      .filter((one) => one === definition || isInside(one))
      .flatMap((one) => one.callees.map((callee) => this.names.resolve(callee, one.locals)))
      .flatMap((shape) => functionAt(externalName(shape))?.api.name ?? []);
  }

  private namesNearCudaIn(text: string): string[] {
    const isNear =
      CALL_IN_TEXT.test(text) || UNPREFIXED_IN_TEXT.test(text) || this.ownFunctions.some((name) => text.includes(name));
    return isNear ? [...text.matchAll(/\b(?:def|class)[ \t]+(\w+)/g)].map(([, name = ""]) => interned(name)) : [];
  }

  /** The resolved functions that it calls, itself or in its nested functions. */
  private findCallees({ locals, callees, span }: PythonFunction): PythonFunction[] {
    const nested = [...locals.module.functions.values()].filter(
      (inner) => inner.isNested && inner.locals.parent === locals && inner.span.start > span.start,
    );
    const called = callees
      .filter((node) => this.mayLeadToCuda(node, locals))
      .flatMap((node) => {
        const shape = this.names.resolve(node, locals);
        if (shape?.kind === "class") return this.names.method(shape.definition, "__init__") ?? [];
        return shape?.kind === "function" ? shape.definition : [];
      });
    return [...new Set([...called, ...nested])];
  }

  /** Resolving a name parses the module that defines it, so its spelling is asked first. */
  private mayLeadToCuda(callee: SyntaxNode, scope: Scope): boolean {
    const { syntax, classes } = scope.module;
    const name = lastName(syntax, callee);
    const [binding] = callee.type === "identifier" ? (scopeOf(name, scope)?.bindings.get(name) ?? []) : [];
    if (binding && binding.kind !== "import") return true;
    const isOwn = !binding && [...classes.values()].some(({ members }) => members.bindings.has(name));
    return isOwn || this.namesNearCuda.get(undefined).has(binding?.member ?? name);
  }

  private leadingTo(isWanted: (names: readonly string[]) => boolean, distance: number): Question {
    const nearer = distance > 0 ? this.leadingTo(isWanted, distance - 1) : undefined;
    const answers = this.project.dependencies.table(
      (definition: PythonFunction) =>
        isWanted(this.cudaNamesIn(definition)) || (nearer !== undefined && this.callees.get(definition).some(nearer)),
    );
    return (definition) => answers.get(definition);
  }

  /** Counting depth ends recursion, with a result that does not depend on what was asked first. */
  private surroundingsAt(depth: number, leadsToOpening: Question): Surroundings {
    const common = {
      names: this.names,
      settings: this.project.settings,
      configured: this.project.symbols.configured,
      opens: leadsToOpening,
    };
    if (depth === 0) return { ...common, resultOf: () => undefined };
    const deeper = this.surroundingsAt(depth - 1, leadsToOpening);
    const results = this.project.dependencies.table((definition: PythonFunction): Shape | undefined => {
      const cfg = this.usesCuda(definition) ? orUnreadable(() => lowerFunction(definition, deeper)) : undefined;
      const shape = cfg && !(cfg instanceof Unreadable) ? mergeAll(cfg.notes.results) : undefined;
      if (shape?.kind === "none") return undefined;
      return shape?.kind === "tuple" && shape.origin
        ? { ...shape, origin: { ...shape.origin, name: definition.name, call: undefined } }
        : shape;
    });
    return { ...common, resultOf: (definition) => results.get(definition) };
  }
}
