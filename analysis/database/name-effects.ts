/** The effects that a name may lead to, through all the macros and functions of that name in the project. */
import { haveSameItems, type Dependencies, type Table } from "../base/memo";
import { CALL_DEPTH } from "../engine/context";
import { wellKnownMacro } from "../frontends/cpp/resolve/well-known-macros";
import { lastName } from "../models/configured";
import { hasEffect, type Effect } from "../models/effects";
import { libraryFunction } from "../models/lookup";
import { isFailureName, isLastErrorCheckName, isSuccessName } from "../models/naming";
import type { Macro } from "../syntax/directives";
import { someName } from "../syntax/lexer";
import type { Project } from "./project";

/** How many macros deep a name is looked for. */
export const MAX_MACRO_DEPTH = 6;

/** A name that more files than this use CUDA to define, such as `init`, says nothing by itself. */
const MAX_DEFINING_FILES = 12;

interface Search {
  /** How many definitions away the effect is looked for. */
  readonly distance: number;
  /** No execution confirms the answer. So only definitions in files that use a GPU count, and a macro is as far as a call. */
  readonly isTrusted?: boolean;
}

/** What a summary can hold is looked for as far as the executor goes. From there, most functions would have the others. */
const SEARCHES: Readonly<Record<Effect, Search>> = {
  opens: { distance: CALL_DEPTH },
  closes: { distance: CALL_DEPTH },
  saves: { distance: CALL_DEPTH },
  calls: { distance: 2 },
  releases: { distance: 2, isTrusted: true },
  readsLastError: { distance: 2, isTrusted: true },
};

/** Stands for whatever `cuda##name` makes, which may be any call. */
const PASTED_CALL = "##";

function namesIn({ body, parameters = [] }: Macro): string[] {
  return body.flatMap(({ kind, text }, at) => {
    if (kind !== "name" || parameters.includes(text)) return [];
    // A prefix is one if some name that starts with it is a library's.
    // It may also be handed to a macro that does the pasting, as in `CONCAT(cuda, name)`.
    const isPasted =
      body[at + 1]?.text === "##" ||
      (body[at + 1]?.text === "," && parameters.includes(body[at + 2]?.text ?? "") && /^[a-z]+_?$/.test(text));
    const isPrefix = ["Any", "any"].some((rest) => isPasted && hasEffect(libraryFunction(text + rest), "calls"));
    return isPrefix ? PASTED_CALL : text;
  });
}

export class NameEffects {
  /** By effect: whether a name has it, or may lead to one that has. */
  readonly leadsTo: Readonly<Record<Effect, (name: string) => boolean>>;
  private readonly usesGpu: Table<string, boolean>;
  private readonly spellsWrapper: Table<string, boolean>;
  /** The names that a name's definitions spell, in the files that use a GPU. */
  private readonly inGpuFiles: Table<string, readonly string[]>;
  /** Those that it may expand to. */
  private readonly inMacro: Table<string, readonly string[]>;
  private readonly inFunction: Table<string, readonly string[]>;

  constructor(
    private readonly project: Project,
    private readonly dependencies: Dependencies,
  ) {
    const { files, settings } = project;
    const ownNames = settings.resources
      .flatMap(({ acquire, release }) => [...acquire, ...release])
      .map((call) => lastName(call.function));
    this.usesGpu = dependencies.table(
      (path) => files.spellsCuda.get(path) || ownNames.some((name) => files.spells(path, name)),
    );
    const wrappers = dependencies.lastingTable("plain wrapper", (name) => this.isPlainWrapper(name));
    this.spellsWrapper = dependencies.lastingTable(
      "spells wrapper",
      (path) => this.usesGpu.get(path) || someName(files.text.get(path) ?? "", (name) => wrappers.get(name)),
    );
    const inBodies = dependencies.lastingTable(
      "in macro",
      (name) => this.namesInMacros(name, files.index.definers.get(name).macro),
      haveSameItems,
    );
    this.inMacro = dependencies.table((name) => this.expansionOf(name, inBodies), haveSameItems);
    this.inFunction = dependencies.table((name) => this.namesInFunctions(name, this.definersOf(name)));
    this.inGpuFiles = dependencies.table((name) => {
      const { macro, function: paths } = files.index.definers.get(name);
      return [
        ...this.namesInMacros(name, this.thatUseGpu(macro)),
        ...this.namesInFunctions(name, this.thatUseGpu(paths)),
      ];
    });
    const tests = (Object.keys(SEARCHES) as Effect[]).map((effect) => [
      effect,
      this.within(SEARCHES[effect].distance, effect),
    ]);
    this.leadsTo = Object.fromEntries(tests) as NameEffects["leadsTo"];
  }

  /** By its model, or as an unresolved check of the last error. */
  has(name: string, effect: Effect): boolean {
    if (effect === "readsLastError" && isLastErrorCheckName(name)) return true;
    if (hasEffect(libraryFunction(name), effect)) return true;
    return effect !== "calls" && hasEffect(this.project.symbols.configured.named(name), effect);
  }

  /** It is a call of a GPU library, or a macro that makes one. A check names only statuses, and the calls that describe them. */
  spellsCall(name: string): boolean {
    const isCall = (inner: string): boolean =>
      inner === PASTED_CALL ||
      (this.has(inner, "calls") &&
        !isSuccessName(inner) &&
        !isFailureName(inner) &&
        !libraryFunction(inner)?.describesStatus);
    return this.has(name, "calls") || (this.project.files.index.defines(name) && this.inMacro.get(name).some(isCall));
  }

  /** The files whose functions of this name are worth a look. Following names through all would reach most functions. */
  definersOf(name: string): readonly string[] {
    const all = this.project.files.index.definers.get(name).function;
    const [only, ...others] = all;
    if (only !== undefined && others.length === 0 && this.spellsWrapper.get(only)) return all;
    return this.thatUseGpu(all);
  }

  private thatUseGpu(paths: readonly string[]): readonly string[] {
    const withGpu = paths.filter((path) => this.usesGpu.get(path));
    return withGpu.length > MAX_DEFINING_FILES ? [] : withGpu;
  }

  /** It acquires or releases by itself, and no function elsewhere shares its name. */
  private isPlainWrapper(name: string): boolean {
    const { files } = this.project;
    const [only, ...others] = files.index.defines(name) ? files.index.definers.get(name).function : [];
    if (only === undefined || others.length > 0 || !this.usesGpu.get(only)) return false;
    const acts = (inner: string): boolean => this.has(inner, "opens") || this.has(inner, "closes");
    return files.functionsNamed(only, name).some(({ mentions }) => [...mentions].some(acts));
  }

  private isDefined(name: string): boolean {
    return this.project.files.index.defines(name) || wellKnownMacro(name) !== undefined;
  }

  private namesInFunctions(name: string, paths: readonly string[]): string[] {
    const definitions = paths.flatMap((path) => this.project.files.functionsNamed(path, name));
    return [...new Set(definitions.flatMap(({ mentions }) => [...mentions]))];
  }

  private namesInMacros(name: string, paths: readonly string[]): string[] {
    const macros = paths.flatMap((path) => this.project.files.directives.get(path).macros.get(name) ?? []);
    return [...new Set([...macros, wellKnownMacro(name) ?? []].flat().flatMap(namesIn))];
  }

  private expansionOf(name: string, inBodies: Table<string, readonly string[]>): string[] {
    const found = new Set<string>();
    let last = [name];
    for (let depth = 0; depth < MAX_MACRO_DEPTH; depth++) {
      last = last.flatMap((outer) => (this.isDefined(outer) ? inBodies.get(outer) : []));
      last = last.filter((inner) => found.size < found.add(inner).size);
    }
    return [...found];
  }

  private within(distance: number, effect: Effect): (name: string) => boolean {
    const { index } = this.project.files;
    const nearer = distance > 0 ? this.within(distance - 1, effect) : undefined;
    const isNear = (name: string): boolean =>
      this.has(name, effect) || (nearer !== undefined && index.defines(name) && this.inFunction.get(name).some(nearer));
    const leads = (name: string): boolean =>
      SEARCHES[effect].isTrusted
        ? this.has(name, effect) || (nearer !== undefined && this.inGpuFiles.get(name).some(nearer))
        : isNear(name) || this.inMacro.get(name).some((inner) => inner === PASTED_CALL || isNear(inner));
    const known = this.dependencies.lastingTable(`${effect} within ${distance}`, leads);
    return (name) => (this.isDefined(name) ? known.get(name) : this.has(name, effect));
  }
}
