import areEqual from "fast-deep-equal/es6";
import type { Dependencies, Table } from "../base/memo";
import type { Span } from "../base/source";
import { CALL_DEPTH, type Hints } from "../engine/context";
import { isHeader } from "../index/files";
import type { Effect } from "../models/effects";
import { ENDS_PROCESS, JUMPS_AWAY } from "../models/language";
import { isHostMemory, listedFunction } from "../models/lookup";
import { isAllocatorName, isLoggerName, isReleaseName, isThrowingSeverity } from "../models/naming";
import { namedType } from "../syntax/declarators";
import { isDeviceCode } from "../syntax/host-code";
import type { FunctionOutline } from "../syntax/outline-types";
import { MAX_MACRO_DEPTH, NameEffects } from "./name-effects";
import type { Project } from "./project";

/** A longer function that names `exit` or `cudaGetDevice` is no mere wrapper of it. */
const MAX_WRAPPER_SIZE = 250;

/** The effect pre-analysis. It tells from names alone which functions can matter, so that the rest are never parsed. */
export class Relevance {
  readonly hints: Table<FunctionOutline, Hints>;
  /** Whether a function that spells the name can matter. It is the one question that is asked of every name. */
  readonly mayMatter: Table<string, boolean>;
  private readonly names: NameEffects;
  private readonly opensInOwnFile: (path: string, name: string) => boolean;
  private readonly resolvedOpeners: Table<string, Table<string, boolean>>;

  constructor(
    private readonly project: Project,
    private readonly dependencies: Dependencies,
  ) {
    const names = (this.names = new NameEffects(project, dependencies));
    this.mayMatter = dependencies.lastingTable(
      "may matter",
      (name) => names.spellsCall(name) || names.leadsTo.opens(name),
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
      if (this.mayMatter.get(name) && this.names.spellsCall(name)) return true;
      if (this.opensFrom(outline.span.path, name)) return true;
    }
    return false;
  }

  /** Whether code that spells these names may come to have the effect. */
  mayHave(effect: Effect, names: Iterable<string>): boolean {
    const leads = this.names.leadsTo[effect];
    for (const name of names) if (leads(name)) return true;
    return false;
  }

  private opensFrom(path: string, name: string): boolean {
    return this.opensByName(path, name) || this.opensInOwnFile(path, name);
  }

  private opensByName(path: string, name: string): boolean {
    return (
      this.names.leadsTo.opens(name) && (this.names.has(name, "opens") || this.resolvedOpeners.get(path).get(name))
    );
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
      if (!this.mayHave("opens", outline.mentions)) return false;
      const owner = symbols.ownerOf(outline);
      return (
        sees(outline.span.path) || (owner ? sees(owner.body.path) : !outline.isInternal && !isHeader(outline.span.path))
      );
    };
    return (
      files.inReach(path, definers.macro).length > 0 ||
      this.names.definersOf(name).some((file) => files.functionsNamed(file, name).some(isCallable))
    );
  }

  private findHints({ name, mentions, span, returnType, size }: FunctionOutline): Hints {
    const names = [...mentions];
    const isAllocator = returnType.indirections > 0 || isAllocatorName(name);
    const isShort = size <= MAX_WRAPPER_SIZE;
    const seen = new Set<string>();
    return {
      // Loggers read the current device too, so a read counts only in a short function.
      opens: names.some(
        (inner) => this.opensFrom(span.path, inner) || (isShort && listedFunction(inner)?.setting !== undefined),
      ),
      saves: this.mayHave("saves", names),
      allocates:
        isAllocator &&
        names.some(
          (inner) => isAllocatorName(inner) || listedFunction(inner)?.acquires.some(({ kind }) => isHostMemory(kind)),
        ),
      closes:
        this.mayHave("closes", names) ||
        (isReleaseName(name) &&
          names.some((inner) => listedFunction(inner)?.releases.some(({ kind }) => isHostMemory(kind)))),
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
        ({ text }, index) => text === "##" && isLoggerName(macro.body[index - 1]?.text ?? ""),
      );
      return pastes || macro.body.some(({ kind, text }) => kind === "name" && this.throws(text, at, depth - 1, seen));
    }
    if (depth === MAX_MACRO_DEPTH) return false;
    const from = { path: at.path, scope: [] };
    const { outline } = symbols.resolve(namedType(name), from);
    const bodies = outline ? [symbols.destructor(outline)] : symbols.functions(name, [], from);
    return bodies.some((body) => body?.mentions.has("throw"));
  }
}
