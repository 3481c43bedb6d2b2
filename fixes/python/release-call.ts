/** How a new release is spelled in Python. */
import type { Acquired, PythonContext } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import { listedFunction } from "../../analysis/api/models";
import {
  argumentsOf,
  externalName,
  fieldsOf,
  functionAt,
  libraryAt,
  spelling,
  type Scope,
} from "../../analysis/api/python";
import type { Edit } from "../fix";
import { refuse } from "../refusal";

export interface Spelled {
  readonly text: string;
  /** An import that it needs. */
  readonly edits: readonly Edit[];
}

function scopesAround(scope: Scope | undefined): Scope[] {
  return scope ? [...(scope.kind === "class" ? [] : [scope]), ...scopesAround(scope.parent)] : [];
}

/** A function of the bindings as code in that scope can name it. `near` is a call whose spelling is to be followed. */
export function spellFunction({ project, cfg }: PythonContext, name: string, scope: Scope, near?: Node): Spelled {
  const { names } = project.python;
  const { syntax } = cfg;
  const library = listedFunction(name)?.library ?? refuse("it is no function of the bindings");
  const module = near && cfg.notes.callees.get(near)?.children[0];
  const nearLibrary =
    near?.instruction.kind === "call" && near.instruction.callee.kind === "api"
      ? near.instruction.callee.api.library
      : undefined;
  const isVisible =
    scope === cfg.notes.definition.locals || (module && libraryAt(externalName(names.resolve(module, scope))));
  if (module && nearLibrary === library && isVisible) return { text: `${spelling(syntax, module)}.${name}`, edits: [] };
  if (functionAt(externalName(names.named(name, scope)))?.api.name === name) return { text: name, edits: [] };
  for (const { bindings } of scopesAround(scope)) {
    for (const [alias, [binding, ...others]] of bindings) {
      // An import under a condition may not have run.
      if (
        binding?.kind !== "import" ||
        others.length > 0 ||
        (binding.node.parent?.parent && binding.node.parent.parent.type !== "try_statement")
      )
        continue;
      if (libraryAt(externalName(names.named(alias, scope))) === library)
        return { text: `${alias}.${name}`, edits: [] };
      const last = libraryAt(binding.module) === library ? fieldsOf(binding.node, "name").at(-1) : undefined;
      if (!last || binding.member === undefined || externalName(names.named(name, scope)) !== `builtins.${name}`)
        continue;
      const { path, end } = syntax.span(last);
      return { text: name, edits: [{ path, start: end, end, text: `, ${name}` }] };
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
  const shift = (at: number): number => (call.via === "out" && at > (call.argument ?? 0) ? at - 1 : at);
  const further = (release.arity ? (call.repeats ?? []) : []).map((at) => {
    const argument = given[shift(at)];
    const isStable = argument && /^(?:identifier|attribute|integer)$/.test(argument.type);
    return isStable ? spelling(syntax, argument) : refuse("the release takes an argument that has no name");
  });
  if (further.length + 1 !== (release.arity ?? 1)) refuse("the release takes more than is known");
  // The executor takes such a struct for its handle.
  const field = listedFunction(call.name)?.acquires.find((one) => one.kind === kind)?.call.field;
  if (field && through !== "api") refuse("its wrapper may give the struct or the handle in it");
  const { text, edits } = spellFunction(context, release.name, scope, node);
  const values = further.toSpliced(release.argument, 0, field ? `${handle}.${field}` : handle);
  return { text: `${text}(${values.join(", ")})`, edits };
}
