import areEqual from "fast-deep-equal/es6";
import type { Dependencies, Table } from "../base/memo";
import type { Span } from "../base/source";
import { RELEASING_NAME } from "../engine/call";
import { CALL_DEPTH, type Hints } from "../engine/context";
import { isThrowingSeverity } from "../frontends/cpp/preprocess/logging";
import { MAX_MACRO_DEPTH, namesInMacros, PASTED_CALL } from "../frontends/cpp/resolve/macro-names";
import { isHeader } from "../index/files";
import { lastName } from "../models/configured";
import { ENDS_PROCESS, JUMPS_AWAY } from "../models/language";
import {
  changesSetting,
  isCudaName,
  isFailureName,
  isHostLibrary,
  isSuccessName,
  libraryFunction,
  listedFunction,
  savesSetting,
  type ApiFunction,
} from "../models/lookup";
import { describesStatus } from "../models/usage";
import { namedType } from "../syntax/declarators";
import { isDeviceCode } from "../syntax/host-code";
import { someName } from "../syntax/lexer";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Project } from "./project";

/** A name that more files than this use CUDA to define, such as `init`, says nothing by itself. */
const MAX_DEFINING_FILES = 12;

function opens(api: ApiFunction | undefined): boolean {
  if (!api || isHostLibrary(api.library)) return false;
  return api.acquires.length > 0 || api.bracket?.role === "open" || changesSetting(api);
}

function saves(api: ApiFunction | undefined): boolean {
  return api !== undefined && savesSetting(api);
}

function closes(api: ApiFunction | undefined): boolean {
  if (!api || isHostLibrary(api.library)) return false;
  return api.releases.length > 0 || api.bracket?.role === "close" || api.isTeardown === true;
}

function isCudaCall(name: string): boolean {
  return isCudaName(name.startsWith("pfn_") ? name.slice("pfn_".length) : name) && !/_t$|^CU|^dim3$/.test(name);
}

/** A longer function that names `exit` or `cudaGetDevice` is no mere wrapper of it. */
const MAX_WRAPPER_SIZE = 250;

/** Tells from names alone which functions can matter, so that the rest are never parsed. */
export class Relevance {
  readonly hints: Table<FunctionOutline, Hints>;
  /** Whether a function that spells the name can matter. It is the one question that is asked of every name. */
  readonly mayMatter: Table<string, boolean>;
  private readonly opensInOwnFile: (path: string, name: string) => boolean;
  private readonly leadsToOpening: (name: string) => boolean;
  private readonly leadsToClosing: (name: string) => boolean;
  private readonly leadsToSaving: (name: string) => boolean;
  private readonly hasCudaText: Table<string, boolean>;
  private readonly spellsWrapper: Table<string, boolean>;
  private readonly inMacro: Table<string, readonly string[]>;
  private readonly inFunction: Table<string, readonly string[]>;
  private readonly resolvedOpeners: Table<string, Table<string, boolean>>;

  constructor(
    private readonly project: Project,
    private readonly dependencies: Dependencies,
  ) {
    const ownNames = project.settings.resources
      .flatMap(({ acquire, release }) => [...acquire, ...release])
      .map((call) => lastName(call.function));
    const { files } = project;
    this.hasCudaText = dependencies.table(
      (path) => files.spellsCudaCall.get(path) || ownNames.some((name) => files.spells(path, name)),
    );
    const wrappers = dependencies.lastingTable("plain wrapper", (name) => this.isPlainWrapper(name));
    this.spellsWrapper = dependencies.lastingTable(
      "spells wrapper",
      (path) => this.hasCudaText.get(path) || someName(files.text.get(path) ?? "", (name) => wrappers.get(name)),
    );
    this.inMacro = namesInMacros(files, dependencies);
    this.inFunction = dependencies.table((name) => {
      const definitions = this.definersOf(name).flatMap((path) => files.functionsNamed(path, name));
      return [...new Set(definitions.flatMap(({ mentions }) => [...mentions]))];
    });
    this.leadsToOpening = this.leadingTo("opening", (name) => opens(this.apiNamed(name)));
    this.leadsToClosing = this.leadingTo("closing", (name) => closes(this.apiNamed(name)));
    this.leadsToSaving = this.leadingTo("saving", (name) => saves(listedFunction(name)));
    this.mayMatter = dependencies.lastingTable(
      "may matter",
      (name) => isCudaCall(name) || this.expandsToCudaCall(name) || this.leadsToOpening(name),
    );
    this.resolvedOpeners = dependencies.table((path) =>
      dependencies.table((name) => this.isResolvedOpener(path, name)),
    );
    this.opensInOwnFile = this.opensWithinFile(CALL_DEPTH);
    this.hints = dependencies.table((outline) => this.findHints(outline), areEqual);
  }

  /** It spells a CUDA call, or a name that may lead to an acquisition or a change of state. */
  matters(outline: FunctionOutline): boolean {
    if (isDeviceCode(outline)) return false;
    if (!this.project.prefilters) return true;
    for (const name of outline.mentions) {
      if (this.mayMatter.get(name) && (isCudaCall(name) || this.expandsToCudaCall(name))) return true;
      if (this.opensFrom(outline.span.path, name)) return true;
    }
    return false;
  }

  /** A check names only statuses, and the calls that describe them. */
  private expandsToCudaCall(name: string): boolean {
    const isCall = (inner: string): boolean => {
      const api =
        isCudaCall(inner) && !isSuccessName(inner) && !isFailureName(inner) ? libraryFunction(inner) : undefined;
      return inner === PASTED_CALL || (api !== undefined && !describesStatus(api));
    };
    return this.project.files.index.defines(name) && this.inMacro.get(name).some(isCall);
  }

  /** The files whose functions of this name are worth a look. Following names through all would reach most functions. */
  private definersOf(name: string): readonly string[] {
    const all = this.project.files.index.definers.get(name).function;
    const [only, ...others] = all;
    if (only !== undefined && others.length === 0 && this.spellsWrapper.get(only)) return all;
    const withCuda = all.filter((path) => this.hasCudaText.get(path));
    return withCuda.length > MAX_DEFINING_FILES ? [] : withCuda;
  }

  /** It acquires or releases by itself, and no function elsewhere shares its name. */
  private isPlainWrapper(name: string): boolean {
    const { files } = this.project;
    const [only, ...others] = files.index.defines(name) ? files.index.definers.get(name).function : [];
    if (only === undefined || others.length > 0 || !this.hasCudaText.get(only)) return false;
    const acts = (inner: string): boolean => opens(this.apiNamed(inner)) || closes(this.apiNamed(inner));
    return files.functionsNamed(only, name).some(({ mentions }) => [...mentions].some(acts));
  }

  private apiNamed(name: string): ApiFunction | undefined {
    return listedFunction(name) ?? this.project.symbols.configured.named(name);
  }

  private opensFrom(path: string, name: string): boolean {
    return this.opensByName(path, name) || this.opensInOwnFile(path, name);
  }

  private opensByName(path: string, name: string): boolean {
    return this.leadsToOpening(name) && (opens(this.apiNamed(name)) || this.resolvedOpeners.get(path).get(name));
  }

  /** A name that many files define, as each class of a family does `allocate`, still has one meaning in each of them. */
  private opensWithinFile(distance: number): (path: string, name: string) => boolean {
    const { files } = this.project;
    const nearer = distance > 1 ? this.opensWithinFile(distance - 1) : undefined;
    const known = this.dependencies.table((path: string) =>
      this.dependencies.table((name: string) =>
        files
          .functionsNamed(path, name)
          .some(({ mentions }) =>
            [...mentions].some((inner) => this.opensByName(path, inner) || nearer?.(path, inner)),
          ),
      ),
    );
    return (path, name) => {
      const definers = files.index.definers.get(name).function;
      return definers.length > 1 && definers.includes(path) && known.get(path).get(name);
    };
  }

  /** Closures go by name alone, so the first step at least is held to what the file can see. */
  private isResolvedOpener(path: string, name: string): boolean {
    const { files, symbols } = this.project;
    const definers = files.index.definers.get(name);
    const sees = (file: string): boolean =>
      files.included.get(path).has(file) || files.contexts.get(path).some((context) => context.has(file));
    const isCallable = (outline: FunctionOutline): boolean => {
      if (![...outline.mentions].some(this.leadsToOpening)) return false;
      const owner = symbols.ownerOf(outline);
      return (
        sees(outline.span.path) || (owner ? sees(owner.body.path) : !outline.isInternal && !isHeader(outline.span.path))
      );
    };
    return (
      files.inReach(path, definers.macro).length > 0 ||
      this.definersOf(name).some((file) => files.functionsNamed(file, name).some(isCallable))
    );
  }

  private findHints({ name, mentions, span, returnType, size }: FunctionOutline): Hints {
    const names = [...mentions];
    const isAllocator = returnType.indirections > 0 || /alloc/i.test(name);
    const isShort = size <= MAX_WRAPPER_SIZE;
    const seen = new Set<string>();
    return {
      // Loggers read the current device too, so a read counts only in a short function.
      opens: names.some(
        (inner) => this.opensFrom(span.path, inner) || (isShort && listedFunction(inner)?.setting !== undefined),
      ),
      saves: names.some(this.leadsToSaving),
      allocates: isAllocator && names.some((inner) => /alloc|^new$/i.test(inner)),
      closes:
        names.some(this.leadsToClosing) ||
        (RELEASING_NAME.test(name) && names.some((inner) => /^(?:free|delete)$/.test(inner))),
      leaves: names.some(
        (inner) =>
          (isShort && (ENDS_PROCESS.has(inner) || JUMPS_AWAY.has(inner))) ||
          this.throws(inner, span, MAX_MACRO_DEPTH, seen),
      ),
    };
  }

  private throws(name: string, at: Span, depth: number, seen: Set<string>): boolean {
    if (name === "throw" || isThrowingSeverity(name)) return true;
    if (depth === 0 || seen.size === seen.add(name).size) return false;
    const { macros, symbols } = this.project;
    const macro = macros.lookup(at.path, name, at.start);
    if (macro) {
      // A pasted name cannot be followed, and logging macros choose their fatal form that way.
      const pastes = macro.body.some(
        ({ text }, index) => text === "##" && /LOG/.test(macro.body[index - 1]?.text ?? ""),
      );
      return pastes || macro.body.some(({ kind, text }) => kind === "name" && this.throws(text, at, depth - 1, seen));
    }
    if (depth === MAX_MACRO_DEPTH) return false;
    const from = { path: at.path, scope: [] };
    const { outline } = symbols.resolve(namedType(name), from);
    const bodies = outline ? [symbols.destructor(outline)] : symbols.functions(name, [], from);
    return bodies.some((body) => body?.mentions.has("throw"));
  }

  /** Whether a name is one of those wanted, or leads to one through macros and as many calls as the executor follows. */
  private leadingTo(goal: string, isWanted: (name: string) => boolean): (name: string) => boolean {
    const { files } = this.project;
    const within = (distance: number): ((name: string) => boolean) => {
      const nearer = distance > 0 ? within(distance - 1) : undefined;
      const leads = (name: string): boolean =>
        name === PASTED_CALL ||
        isWanted(name) ||
        (nearer !== undefined && files.index.defines(name) && this.inFunction.get(name).some(nearer));
      const known = this.dependencies.lastingTable(
        `${goal} within ${distance}`,
        (name) => leads(name) || this.inMacro.get(name).some(leads),
      );
      return (name) => isWanted(name) || (files.index.defines(name) && known.get(name));
    };
    return within(CALL_DEPTH);
  }
}
