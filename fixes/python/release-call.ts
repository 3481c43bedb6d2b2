/** How a new release is spelled in Python. */
import type { Acquired, PythonContext } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import { listedFunction } from "../../analysis/api/models";
import {
  argumentsOf,
  externalName,
  fieldsOf,
  functionAt,
  moduleAt,
  spelling,
  takesHandleItself,
  type BindingModule,
  type Scope,
} from "../../analysis/api/python";
import type { Edit } from "../fix";
import { refuse } from "../refusal";

export interface Spelled {
  readonly text: string;
  /** An import that it needs. */
  readonly edits: readonly Edit[];
}

interface SpelledFunction extends Spelled {
  readonly module: BindingModule;
}

function scopesAround(scope: Scope | undefined): Scope[] {
  return scope ? [...(scope.kind === "class" ? [] : [scope]), ...scopesAround(scope.parent)] : [];
}

/** A function of the bindings as code in that scope can name it. `near` is a call whose spelling is to be followed. */
export function spellFunction(
  { project, cfg }: PythonContext,
  name: string,
  scope: Scope,
  near?: Node,
): SpelledFunction {
  const { names } = project.python;
  const { syntax, notes } = cfg;
  const model = near && notes.bound.get(near)?.module;
  const object = near && notes.callees.get(near)?.children[0];
  const isVisible = scope === notes.definition.locals || moduleAt(externalName(names.resolve(object, scope)));
  const own = model?.write(name);
  if (model && object && own && isVisible)
    return { text: `${spelling(syntax, object)}.${own}`, edits: [], module: model };
  // Each package has its own types of handle. What a wrapper gives is known to fit only where handles have classes.
  const fitting = (module: BindingModule | undefined): BindingModule | undefined =>
    (model ? module?.package === model.package : module?.convention === "tuple") && module?.write(name)
      ? module
      : undefined;
  const imported = functionAt(externalName(names.named(own ?? name, scope)));
  if (imported && fitting(imported.module) && imported.name === imported.module.write(name))
    return { text: own ?? name, edits: [], module: imported.module };
  for (const { bindings } of scopesAround(scope)) {
    for (const [alias, [binding, ...others]] of bindings) {
      // An import under a condition may not have run.
      if (
        binding?.kind !== "import" ||
        others.length > 0 ||
        (binding.node.parent?.parent && binding.node.parent.parent.type !== "try_statement")
      )
        continue;
      const module = fitting(moduleAt(externalName(names.named(alias, scope))));
      if (module) return { text: `${alias}.${module.write(name)}`, edits: [], module };
      const source = binding.member === undefined ? undefined : fitting(moduleAt(binding.module));
      const [text, last] = [source?.write(name), fieldsOf(binding.node, "name").at(-1)];
      if (!source || !text || !last || externalName(names.named(text, scope)) !== `builtins.${text}`) continue;
      const { path, end } = syntax.span(last);
      return { text, edits: [{ path, start: end, end, text: `, ${text}` }], module: source };
    }
  }
  return refuse("the module that has the release is not imported");
}

/** The catalog's release of the handle, and the further arguments that it takes. */
export function spellRelease(
  context: PythonContext,
  { kind, call, node, through }: Acquired,
  handle: string,
  scope: Scope,
): Spelled {
  const { syntax, notes } = context.cfg;
  const usual = kind.release.find(({ name }) => name === call.releasedBy) ?? kind.release[0];
  const library = usual && listedFunction(usual.name)?.library;
  // The stream of an asynchronous release may be gone by then, and the plain release serves as well.
  const plain = kind.release.find(({ name, arity }) => !arity && listedFunction(name)?.library === library);
  const release = (usual?.arity ? plain : undefined) ?? usual ?? refuse("the catalog has no release");
  const given = notes.inlined.has(node) || !notes.callees.has(node) ? [] : argumentsOf(node.syntax);
  const shift = (at: number): number =>
    call.via === "out" && notes.bound.get(node)?.module.convention !== "c" && at > (call.argument ?? 0) ? at - 1 : at;
  const further = (release.arity ? (call.repeats ?? []) : []).map((at) => {
    const argument = given[shift(at)];
    const isStable = argument && /^(?:identifier|attribute|integer)$/.test(argument.type);
    return isStable ? spelling(syntax, argument) : refuse("the release takes an argument that has no name");
  });
  if (further.length + 1 !== (release.arity ?? 1)) refuse("the release takes more than is known");
  // The executor takes such a struct for its handle.
  const field = listedFunction(call.name)?.acquires.find((one) => one.kind === kind)?.call.field;
  if (field && through !== "api") refuse("its wrapper may give the struct or the handle in it");
  const { text, edits, module } = spellFunction(context, release.name, scope, node);
  if (!takesHandleItself(module, release)) refuse("the release takes the handle's address");
  const values = further.toSpliced(release.argument, 0, field ? `${handle}.${field}` : handle);
  return { text: `${text}(${values.join(", ")})`, edits };
}
