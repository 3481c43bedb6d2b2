import type { Dependencies, Table } from "../../../base/memo";
import type { Files } from "../../../index/files";
import { isOtherVendorName } from "../../../models/dialects/vendors";
import { FRAMEWORK_HEADERS } from "../../../models/frameworks";
import { ENDS_PROCESS } from "../../../models/language";
import { gpuLibraryOf, isCudaName, listedFunction } from "../../../models/lookup";
import { isCheckName, isSuccessName } from "../../../models/naming";
import { looksLikeMacro } from "../../../models/words";
import { preferUsual } from "../../../syntax/conditions";
import type { Macro } from "../../../syntax/directives";
import type { MacroLookup } from "../preprocess/expand";
import { wellKnownMacro, type ConfiguredMacros } from "./well-known-macros";

/** The definitions in reach of a name; `chosen` is undefined if there are none or they disagree. */
export interface MacroChoice {
  readonly candidates: readonly Macro[];
  readonly chosen: Macro | undefined;
}

const NONE: MacroChoice = { candidates: [], chosen: undefined };
/** Compatibility headers redefine these for other compilers and languages. */
const NEVER_EXPANDED = /^(?:NULL|nullptr|true|false|new|delete|try|catch|throw|assert|__\w+__)$/;
/** How many macros deep two definitions are compared. */
const COMPARISON_DEPTH = 4;

/** `#define cudaMemcpy hipMemcpy`, or the reverse: the code still means the call that it spells. */
function renamesVendor({ name, body }: Macro): boolean {
  const library = gpuLibraryOf(name);
  if (!library) return false;
  if (!library.isRocm) return body.some(({ text }) => isOtherVendorName(text));
  return isCudaName(body[0]?.text ?? "") && !gpuLibraryOf(body[0]?.text ?? "")?.isRocm;
}

/** What a build with ROCm defines under such a name stands in for something that is known better. */
function isKnownWithCuda(name: string): boolean {
  return (isCudaName(name) && !gpuLibraryOf(name)?.isRocm) || wellKnownMacro(name) !== undefined;
}

function isPassedOver(macro: Macro): boolean {
  return renamesVendor(macro) || (macro.isForRocm && isKnownWithCuda(macro.name));
}

/** One in a namespace leaves its name free for a macro. */
function isLibraryFunction(name: string): boolean {
  const api = listedFunction(name);
  return api !== undefined && api.library.namespace === undefined;
}

/** Finds the definition that a macro has at a place in a file. */
export class Macros {
  private readonly fromHeaders: Table<string, Table<string, MacroChoice>>;
  private readonly includesLike: Table<string, Table<RegExp, boolean>>;

  constructor(
    private readonly files: Files,
    dependencies: Dependencies,
    private readonly configured: ConfiguredMacros,
  ) {
    this.fromHeaders = dependencies.table((path) =>
      dependencies.table((name) => this.choose(path, this.definitionsInHeaders(path, name))),
    );
    this.includesLike = dependencies.table((path) => dependencies.table((header) => this.findInclude(path, header)));
  }

  lookup(path: string, name: string, offset: number): Macro | undefined {
    const { candidates, chosen } = this.choice(path, name, offset);
    const known =
      chosen ?? this.configured.named(name) ?? (candidates.length > 0 ? undefined : this.builtIn(path, name));
    return known ?? this.byPattern(name);
  }

  /** A pattern may match more than was meant, so it never replaces a function that is known. */
  private byPattern(name: string): Macro | undefined {
    const macro = this.configured.matching(name);
    if (!macro || NEVER_EXPANDED.test(name) || isLibraryFunction(name)) return undefined;
    // Most of a GPU library's calls are known only by their prefix, which `cudaCheck` has too.
    const isGpuCall = isCudaName(name) && !looksLikeMacro(name) && !isCheckName(name);
    return isGpuCall || name.startsWith("__") || this.definesFunction(name) ? undefined : macro;
  }

  private definesFunction(name: string): boolean {
    return this.files.index.definers
      .get(name)
      .function.some((file) => this.files.functionsNamed(file, name).length > 0);
  }

  /** A project may have a function of its own by a well-known macro's name. */
  private builtIn(path: string, name: string): Macro | undefined {
    const macro = wellKnownMacro(name);
    if (!macro || this.definesFunction(name)) return undefined;
    const header = FRAMEWORK_HEADERS.get(name);
    return !header || this.includesLike.get(path).get(header) ? macro : undefined;
  }

  private findInclude(path: string, header: RegExp): boolean {
    const { included, contexts, directives } = this.files;
    const hasIt = (file: string): boolean => directives.get(file).includes.some(({ target }) => header.test(target));
    return [...included.get(path)].some(hasIt) || contexts.get(path).some((context) => [...context].some(hasIt));
  }

  /** As `lookup`, for the many names of one function, of which few are macros and most come again. */
  lookupIn(path: string): MacroLookup {
    const own = this.files.directives.get(path).macros;
    const known = new Map<string, Macro | null>();
    return (name, offset) => {
      let macro = known.get(name);
      if (macro === undefined) {
        macro = this.lookup(path, name, offset) ?? null;
        // What the file itself defines depends on the place.
        if (!own.has(name)) known.set(name, macro);
      }
      return macro ?? undefined;
    };
  }

  choice(path: string, name: string, offset: number): MacroChoice {
    const own = this.files.directives.get(path).macros.get(name) ?? [];
    const isDefined = own.length > 0 || this.files.index.definers.get(name).macro.length > 0;
    if (!isDefined && this.files.unlisted.get(path).length === 0) return NONE;
    if (NEVER_EXPANDED.test(name) || isLibraryFunction(name)) return NONE;
    const active = own.filter(
      (macro) => macro.span.end <= offset && offset < macro.undefinedAt && !isPassedOver(macro),
    );
    const found = active.length > 0 ? this.choose(path, preferUsual(active)) : this.fromHeaders.get(path).get(name);
    // `CUDA_OK` may be a status, which keeps its name, or a check.
    return isSuccessName(name) && !found.candidates.some(({ parameters }) => parameters) ? NONE : found;
  }

  private definitionsInHeaders(path: string, name: string): readonly Macro[] {
    const definitions = this.files
      .inReach(path, this.files.index.definers.get(name).macro)
      .filter((file) => !isKnownWithCuda(name) || !this.isOnlyForRocm(path, file))
      .flatMap((file) => (file === path ? [] : (this.files.directives.get(file).macros.get(name) ?? [])))
      .filter((macro) => macro.undefinedAt === Infinity && !isPassedOver(macro));
    return preferUsual(definitions);
  }

  private isOnlyForRocm(path: string, header: string): boolean {
    return this.files.included.get(path).has(header) && !this.files.includedForCuda.get(path).has(header);
  }

  private choose(path: string, candidates: readonly Macro[]): MacroChoice {
    if (candidates.length <= 1) return { candidates, chosen: candidates[0] };
    const meanings = new Set(candidates.map((macro) => [...this.exits(path, macro, COMPARISON_DEPTH)].sort().join()));
    return { candidates, chosen: meanings.size === 1 ? candidates[0] : undefined };
  }

  /** The ways out that a definition spells: definitions agree if these do. */
  private exits(path: string, macro: Macro, depth: number, found = new Set<string>()): Set<string> {
    for (const { kind, text } of macro.body) {
      if (kind !== "name") continue;
      if (text === "throw" || text === "return" || text === "goto") found.add(text);
      else if (ENDS_PROCESS.has(text) || text === "assert") found.add("end");
      else if (depth > 0 && text !== macro.name) {
        const inner = this.files.directives.get(path).macros.get(text) ?? this.definitionsInHeaders(path, text);
        if (inner[0]) this.exits(path, inner[0], depth - 1, found);
      }
    }
    return found;
  }
}
