import areEqual from "fast-deep-equal/es6";
import { isHeader } from "./files";
import { type Span } from "../source";
import { type Hints } from "../walk/context";
import { RELEASING_NAME } from "../walk/call";
import { namedType } from "../syntax/declarators";
import { lastName } from "../catalog/configured";
import { ENDS_PROCESS, JUMPS_AWAY } from "../catalog/language";
import {
  changesSetting,
  isCudaName,
  isHostLibrary,
  listedFunction,
  savesSetting,
  type ApiFunction,
} from "../catalog/lookup";
import type { Dependencies, Table } from "../memo";
import { isDeviceCode } from "../syntax/host-code";
import { isThrowingSeverity } from "../syntax/logging";
import type { FunctionOutline } from "../syntax/outline-types";
import type { Project } from "./project";

/** How many wrappers and macros may lie between a function and the CUDA call that makes it worth parsing. */
const MAX_DISTANCE = 3;
/** A name that more files than this define, such as `init`, says nothing by itself. */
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

/** How many macros deep a `throw` is looked for. */
const MAX_MACRO_DEPTH = 6;
/** A longer function that names `exit` or `cudaGetDevice` is no mere wrapper of it. */
const MAX_WRAPPER_SIZE = 250;

/** Tells from names alone which functions can matter, so that the rest are never parsed. */
export class Relevance {
  readonly hints: Table<FunctionOutline, Hints>;
  /** Whether a function that spells the name can matter. It is the one question that is asked of every name. */
  readonly mayMatter: Table<string, boolean>;
  private readonly leadsToOpening: (name: string) => boolean;
  private readonly leadsToClosing: (name: string) => boolean;
  private readonly leadsToSaving: (name: string) => boolean;
  private readonly hasCudaText: Table<string, boolean>;
  private readonly definedWith: Table<string, readonly string[]>;
  private readonly openersInSight: Table<string, Table<string, boolean>>;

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
    const telling = (paths: readonly string[]): readonly string[] =>
      paths.length > MAX_DEFINING_FILES ? [] : paths.filter((path) => this.hasCudaText.get(path));
    this.definedWith = dependencies.table((name) => [...files.namesInDefinitions(name, telling)]);
    this.leadsToOpening = this.leadingTo("opening", (name) => opens(this.apiNamed(name)));
    this.leadsToClosing = this.leadingTo("closing", (name) => closes(this.apiNamed(name)));
    this.leadsToSaving = this.leadingTo("saving", (name) => saves(listedFunction(name)));
    this.mayMatter = dependencies.lastingTable("may matter", (name) => isCudaCall(name) || this.leadsToOpening(name));
    this.openersInSight = dependencies.table((path) => dependencies.table((name) => this.isOpenerInSight(path, name)));
    this.hints = dependencies.table((outline) => this.findHints(outline), areEqual);
  }

  /** It spells a CUDA call, or a name that may lead to an acquisition or a change of state. */
  matters(outline: FunctionOutline): boolean {
    if (isDeviceCode(outline)) return false;
    if (!this.project.prefilters) return true;
    for (const name of outline.mentions) {
      if (this.mayMatter.get(name) && (isCudaCall(name) || this.opensFrom(outline.span.path, name))) return true;
    }
    return false;
  }

  private apiNamed(name: string): ApiFunction | undefined {
    return listedFunction(name) ?? this.project.symbols.configured.named(name);
  }

  private opensFrom(path: string, name: string): boolean {
    return this.leadsToOpening(name) && (opens(this.apiNamed(name)) || this.openersInSight.get(path).get(name));
  }

  /** Closures go by name alone, so the first step at least is held to what the file can see. */
  private isOpenerInSight(path: string, name: string): boolean {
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
      definers.function.some((file) => this.hasCudaText.get(file) && files.functionsNamed(file, name).some(isCallable))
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

  /** Whether a name is one of those wanted, or is defined in terms of one, not too many definitions away. */
  private leadingTo(goal: string, isWanted: (name: string) => boolean): (name: string) => boolean {
    const { files } = this.project;
    const within = (distance: number): ((name: string) => boolean) => {
      if (distance === 0) return isWanted;
      const nearer = within(distance - 1);
      const known = this.dependencies.lastingTable(`${goal} within ${distance}`, (name) =>
        this.definedWith.get(name).some(nearer),
      );
      return (name) => isWanted(name) || (files.index.defines(name) && known.get(name));
    };
    return within(MAX_DISTANCE);
  }
}
