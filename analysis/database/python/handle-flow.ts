/**
 * Follows a handle through assignments, containers, records and callees, with no regard to order or conditions. The
 * executor sees one call at a time; this answers whether any code at all can get the handle to a release.
 */
import { isPythonClass, type PythonClass, type PythonFunction } from "../../frontends/python/definitions";
import type { PythonCfg } from "../../frontends/python/notes";
import type { Call, Cfg, Place, Value, Variable } from "../../ir/cfg";
import { placeIn, valuesGivenTo, variableIn, withLambdas } from "../../ir/search";
import { listedFunction } from "../../models/lookup";
import type { ResourceKind } from "../../models/types";
import type { Project } from "../project";
import { after, keyOf, type AccessPath, type Step } from "./access-paths";
import { isRecord } from "./teardowns";

/** Beyond these, the handle is taken to be handed on. Higher ones cost time, and seldom end in a finding. */
const MAX_STEPS = 5;
const MAX_FUNCTIONS = 80;

/** Their result may be an operand, or point into it. */
const KEEPS_ADDRESS = /^(?:[-+&|]|either)$/;

/** An attribute, or with no `owner` a global, and where in it the handle lies. */
export interface Holder {
  readonly name: string;
  readonly owner: PythonClass | undefined;
  readonly path: AccessPath;
  readonly storedBy: PythonFunction;
  /** The class itself has it, and so may keep it for as long as the process lives. */
  readonly isOfClass?: boolean;
}

/** The handle goes out of sight: to an unresolved `callee`, which may keep it, or else for good. */
export interface Escape {
  readonly from: PythonFunction;
  readonly callee?: string;
}

/** Where the handle comes from, besides variables. */
export interface Sources {
  /** What an attribute or a global holds. */
  at(place: Place): readonly AccessPath[];
  /** What a call of that name gives. */
  givenBy(name: string): readonly AccessPath[];
}

const NO_SOURCES: Sources = { at: () => [], givenBy: () => [] };

/** A function's `self` goes by its graph, since no list has that variable. */
type Slot = Variable | Cfg;

function slotOf(variable: Variable): Slot {
  return variable.role === "this" ? variable.cfg : variable;
}

function functionOf({ outline }: Cfg): PythonFunction {
  return outline as PythonFunction;
}

/** A mapping or a registration, whose handle is that of something else. */
function isOfSubject({ acquire }: ResourceKind): boolean {
  return acquire.every(({ via }) => via === "subject");
}

/** The nested function that a call of a closure calls. */
export function closureCalledBy(project: Project, cfg: Cfg, { name }: Call): Cfg | undefined {
  const nested = withLambdas(project.cfg(cfg.outline) ?? cfg).slice(1);
  const [only, second] = nested.filter((one) => (one as PythonCfg).notes.definition.name === name);
  return second ? undefined : only;
}

export class HandleFlow {
  readonly holders: Holder[] = [];
  readonly escapes: Escape[] = [];
  /** What the functions in which the search started return. */
  readonly results: { readonly from: PythonFunction; readonly path: AccessPath }[] = [];

  private readonly held = new Map<Slot, Map<string, AccessPath>>();
  private readonly releasing = new Set<Cfg>();
  private readonly graphs = new Set<Cfg>();
  private readonly roots = new Set<Cfg>();
  private readonly callers = new Map<Cfg, Map<Call, Cfg>>();
  private readonly told = new Map<object, Set<string>>();
  private hasGrown = false;

  constructor(
    private readonly project: Project,
    private readonly kind: ResourceKind,
    private readonly sources = NO_SOURCES,
  ) {}

  /** Of the functions in which the search started, those that release it, themselves or through their callees. */
  get releasers(): Set<PythonFunction> {
    const found = new Set([...this.releasing].map(functionOf));
    for (const callee of found)
      for (const [target, calls] of this.callers)
        if (target.outline === callee) for (const caller of calls.values()) found.add(functionOf(caller));
    return new Set([...this.roots].map(functionOf).filter((root) => found.has(root)));
  }

  /** Reads a function whose callers are not followed. */
  startIn(cfg: Cfg): void {
    this.roots.add(cfg);
    this.include(cfg);
  }

  hold(variable: Variable, path: AccessPath): void {
    this.holdIn(slotOf(variable), path);
  }

  /** The handle is written to the place, or lies at that path in what is. */
  store(cfg: Cfg, place: Place, path: AccessPath): void {
    const storedBy = functionOf(cfg);
    if (path.length > MAX_STEPS) return this.escape(cfg);
    if (place.kind === "variable") return this.hold(place.variable, path);
    if (place.kind === "global") return this.addHolder({ name: place.name, owner: undefined, path, storedBy });
    const [object, step] = this.split(cfg, place);
    if (step.kind === "element" || (place.kind === "field" && place.owner === "plain"))
      return this.fill(cfg, object, [step, ...path]);
    if (!step.owner) return this.escape(cfg);
    if (this.isUnderConstruction(cfg, object) && isRecord(this.project, step.owner))
      return this.fill(cfg, object, [step, ...path]);
    this.addHolder({
      name: step.name,
      owner: step.owner,
      path,
      storedBy,
      isOfClass: place.kind === "field" && !place.owner,
    });
  }

  /** The handle lies at that path in the value, and so under every other name that the value has. */
  fill(cfg: Cfg, value: Value, path: AccessPath): void {
    const place = placeIn(value);
    if (!place) return value.kind === "constant" ? undefined : this.escape(cfg);
    this.store(cfg, place, path);
    if (place.kind !== "variable" || !this.isNew(place.variable, `fills ${keyOf(path)}`)) return;
    const { variable } = place;
    const home = variable.cfg;
    for (const given of withLambdas(home).flatMap((one) => valuesGivenTo(one, variable))) this.fill(home, given, path);
    if (home.nodes.some(({ instruction }) => instruction.kind === "call" && instruction.result === variable))
      this.escape(cfg);
    if (variable.role !== "this" && variable.role !== "parameter") return;
    if (this.roots.has(home) || !this.callers.has(home)) this.escape(cfg);
    for (const [call, caller] of this.callers.get(home) ?? []) {
      const given = variable.role === "this" ? call.receiver : call.arguments[home.parameters.indexOf(variable)];
      if (given) this.fill(caller, given, path);
    }
  }

  run(): this {
    do {
      this.hasGrown = false;
      for (const cfg of this.graphs) this.visit(cfg);
    } while (this.hasGrown);
    return this;
  }

  private include(cfg: Cfg): void {
    for (const one of withLambdas(cfg)) this.graphs.add(one);
  }

  private visit(cfg: Cfg): void {
    for (const { instruction } of cfg.nodes) {
      if (instruction.kind === "call") this.call(cfg, instruction);
      else if (instruction.kind === "assign")
        for (const path of this.pathsIn(cfg, instruction.value)) this.store(cfg, instruction.target, path);
      else if (instruction.kind === "return")
        for (const path of this.pathsIn(cfg, instruction.value)) this.leave(cfg, path);
      else if (instruction.kind === "escape" && instruction.values.some((value) => this.isIn(cfg, value)))
        this.escape(cfg);
    }
  }

  private leave(cfg: Cfg, path: AccessPath): void {
    const callers = this.callers.get(cfg);
    for (const { result } of callers?.keys() ?? []) if (result) this.hold(result, path);
    if (!this.roots.has(cfg)) return callers ? undefined : this.escape(cfg);
    if (this.isNew(cfg, `returns ${keyOf(path)}`)) this.results.push({ from: functionOf(cfg), path });
  }

  private call(cfg: Cfg, call: Call): void {
    const { callee, name, receiver, result, arguments: values } = call;
    if (result) for (const path of this.sources.givenBy(name)) this.hold(result, path);
    if (callee.kind === "borrower" || ![receiver, ...values].some((value) => this.isIn(cfg, value))) return;
    if (callee.kind === "api") {
      const { releases, keeps } = callee.api;
      const ending = releases.filter(({ call: row }) => this.isIn(cfg, values[row.argument]));
      // The wrong call on the attribute itself is a `mismatched-release`. One on an element may mean another element.
      const isMeant = ({ kind, call: row }: (typeof releases)[number]): boolean =>
        kind.id === this.kind.id ||
        (!isOfSubject(kind) && !isOfSubject(this.kind) && placeIn(values[row.argument])?.kind === "field");
      if (ending.some(isMeant)) this.releasing.add(cfg);
      if (keeps.some((at) => this.isIn(cfg, values[at]))) this.escape(cfg);
      return;
    }
    if (callee.kind === "unknown") return this.escape(cfg, values.some(isReleaseFunction) ? undefined : name);
    const [outline] = callee.kind === "project" ? callee.candidates : [];
    const target = outline ? this.project.cfg(outline) : closureCalledBy(this.project, cfg, call);
    if (!target || this.graphs.size > MAX_FUNCTIONS) return this.escape(cfg);
    this.enter(cfg, call, target);
  }

  private enter(cfg: Cfg, call: Call, target: Cfg): void {
    const callers = this.callers.get(target) ?? new Map<Call, Cfg>();
    if (!callers.has(call)) {
      this.callers.set(target, callers.set(call, cfg));
      this.include(target);
      // What it fills has to reach this caller too.
      for (const one of [target, ...target.parameters]) this.told.delete(one);
      this.hasGrown = true;
    }
    for (const path of this.pathsIn(cfg, call.receiver)) this.holdIn(target, path);
    target.parameters.forEach((parameter, at) => {
      for (const path of this.pathsIn(cfg, call.arguments[at])) this.hold(parameter, path);
    });
  }

  private pathsIn(cfg: Cfg, value: Value | undefined): readonly AccessPath[] {
    if (value?.kind === "operation")
      return KEEPS_ADDRESS.test(value.operator) ? value.operands.flatMap((one) => this.pathsIn(cfg, one)) : [];
    const place = placeIn(value);
    if (!place) return [];
    if (place.kind === "variable") return [...(this.held.get(slotOf(place.variable))?.values() ?? [])];
    if (place.kind === "global") return this.sources.at(place);
    const [object, step] = this.split(cfg, place);
    return [...this.sources.at(place), ...this.pathsIn(cfg, object).flatMap((path) => after(path, step))];
  }

  private isIn(cfg: Cfg, value: Value | undefined): boolean {
    return this.pathsIn(cfg, value).length > 0;
  }

  /** The object that the place lies in, and the step from there. */
  private split(cfg: Cfg, place: Place & { kind: "field" | "pointee" }): [Value, Step] {
    if (place.kind === "pointee")
      return [
        place.pointer,
        { kind: "element", position: place.slot ?? (cfg as PythonCfg).notes.positions.get(place) },
      ];
    const { object, name } = place;
    const owner = place.owner ?? (cfg as PythonCfg).notes.classAttributes.get(place);
    if (/^\d/.test(name)) return [object, { kind: "element", position: Number(name) }];
    return [
      object,
      { kind: "field", name, owner: typeof owner === "object" && isPythonClass(owner) ? owner : undefined },
    ];
  }

  /** Nobody else has the object yet, so all its names will be seen. */
  private isUnderConstruction(cfg: Cfg, object: Value): boolean {
    const variable = variableIn(object);
    if (variable?.role === "this") return cfg.outline.name === "__init__" && !this.roots.has(cfg);
    return cfg.nodes.some(({ instruction }) => instruction.kind === "create" && instruction.variable === variable);
  }

  private holdIn(slot: Slot, path: AccessPath): void {
    const paths = this.held.get(slot) ?? new Map<string, AccessPath>();
    const key = keyOf(path);
    this.hasGrown ||= !paths.has(key);
    this.held.set(slot, paths.set(key, path));
  }

  private addHolder(holder: Holder): void {
    const { name, owner, path, storedBy } = holder;
    if (this.isNew(storedBy, `stores ${owner?.name}.${name}${keyOf(path)}`)) this.holders.push(holder);
  }

  private escape(cfg: Cfg, callee?: string): void {
    if (this.isNew(cfg.outline, `gives to ${callee}`)) this.escapes.push({ from: functionOf(cfg), callee });
  }

  private isNew(subject: Variable | Cfg | Cfg["outline"], fact: string): boolean {
    const key = "isReference" in subject ? slotOf(subject) : subject;
    const facts = this.told.get(key) ?? new Set<string>();
    if (facts.has(fact)) return false;
    this.told.set(key, facts.add(fact));
    return true;
  }
}

/** As in `queue.defer(driver.cuMemFree, pointer)`. */
function isReleaseFunction(value: Value): boolean {
  const place = placeIn(value);
  const name = place?.kind === "global" || place?.kind === "field" ? place.name.split(".").at(-1) : undefined;
  return (listedFunction(name ?? "")?.releases.length ?? 0) > 0;
}
