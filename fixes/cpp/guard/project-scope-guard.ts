/** Learns from its definition which class of the project's runs a function when its scope is left. */
import { perProject, type Project } from "../../../analysis/api/database";
import { isScopeGuardName } from "../../../analysis/api/models";
import { baseName, type ClassOutline, type FunctionOutline } from "../../../analysis/api/syntax";
import { standardOf } from "../../edit/language-standard";
import type { Body } from "../body";
import { filesInReach, isPublicAt, qualifierFor, templateHeadOf, wordsIn } from "./nameable";

export interface ScopeGuard {
  readonly type: string;
  /** What goes before and after the lambda, in the declaration of a guard with this name. */
  readonly around: (name: string) => readonly [string, string];
  /** The method that keeps it from running. */
  readonly dismiss: string | undefined;
}

interface GuardClass {
  readonly owner: ClassOutline;
  readonly isTemplate: boolean;
  /** The function that makes one of a lambda. */
  readonly maker: FunctionOutline | undefined;
  readonly dismiss: string | undefined;
}

const CALLS_ONE_MEMBER = /^\{ (?:if \( (! )?(\w+) \) )?(?:\{ )?(\w+) \( \) ; (?:\} )?\}$/;

function readGuard(project: Project, owner: ClassOutline): GuardClass | undefined {
  const bodyOf = (outline: FunctionOutline | undefined): string =>
    wordsIn(project, outline?.body).replaceAll("this -> ", "");
  const head = templateHeadOf(project, owner);
  const callable = head === undefined ? "function" : /^(?:typename|class) (\w+)$/.exec(head)?.[1];
  const [, negation, flag, held] = CALLS_ONE_MEMBER.exec(bodyOf(project.symbols.destructor(owner))) ?? [];
  const fieldNamed = (name: string | undefined): ClassOutline["fields"][number] | undefined =>
    owner.fields.find((field) => field.name === name);
  const heldType = fieldNamed(held)?.type;
  if (!heldType || baseName(heldType) !== callable || heldType.isReference || heldType.indirections > 0)
    return undefined;

  const methods = project.files.outline
    .get(owner.body.path)
    .functions.filter((one) => one.enclosingClass?.body.start === owner.body.start)
    .filter(({ nameSpan }) => isPublicAt(project, owner, nameSpan.start));
  const [armed, disarmed] = negation ? ["false", "true"] : ["true", "false"];
  const arms = ({ name, parameters: [only, ...rest], initializers }: FunctionOutline): boolean => {
    if (name !== owner.name || rest.length > 0 || baseName(only?.type) !== callable) return false;
    const set = wordsIn(project, initializers);
    const initial = new RegExp(`\\b${flag} [({] (\\w+)`).exec(set)?.[1] ?? String(fieldNamed(flag)?.literal === 1);
    const isSet = fieldNamed(flag)?.literal !== undefined || set.includes(`${flag} `);
    const isArmed = flag === held ? !negation : flag === undefined || (isSet && initial === armed);
    return isArmed && new RegExp(`\\b${held} [({] [^,]*\\b${only?.name}\\b`).test(set);
  };
  if (!methods.some(arms)) return undefined;

  const clears = new RegExp(`^\\{ ${flag} = (?:${flag === held ? "nullptr|\\{ \\}" : disarmed}) ; \\}$`);
  const dismiss = methods.find((one) => one.parameters.length === 0 && clears.test(bodyOf(one)))?.name;
  const makes = new RegExp(`^\\{ return ${owner.name} <[^,;]* ; \\}$`);
  const maker = project.files.outline
    .get(owner.body.path)
    .functions.find((one) => !one.enclosingClass && one.parameters.length === 1 && makes.test(bodyOf(one)));
  return { owner, isTemplate: head !== undefined, maker, dismiss };
}

const guardsIn = perProject((project, path: string): GuardClass[] =>
  project.files.declarations
    .get(path)
    .classes.flatMap((owner) => (isScopeGuardName(owner.name) && readGuard(project, owner)) || []),
);

function spell(body: Body, { owner, isTemplate, maker, dismiss }: GuardClass): ScopeGuard | undefined {
  const declared = (isTemplate && maker) || owner;
  const qualifier = qualifierFor(body, declared);
  if (qualifier === undefined) return undefined;
  const spelled = qualifier + declared.name;
  if (declared !== owner) return { type: owner.name, around: (name) => [`auto ${name} = ${spelled}(`, ");"], dismiss };
  const isDeduced = !isTemplate || standardOf(body.project, body.layout.path) >= 2017;
  return isDeduced ? { type: owner.name, around: (name) => [`${spelled} ${name}{`, "};"], dismiss } : undefined;
}

const byBody = new WeakMap<Body, readonly ScopeGuard[]>();

/** Those that the function can name. */
export function scopeGuardsFor(body: Body): readonly ScopeGuard[] {
  const { project, layout } = body;
  if (!byBody.has(body)) {
    const classes = [...project.files.included.get(layout.path)].flatMap((path) => guardsIn(project, path));
    const reached =
      classes.length > 0 ? filesInReach(body.project, body.layout.path, body.cfg.outline.span.start) : undefined;
    byBody.set(
      body,
      classes.flatMap((one) => (reached?.has(one.owner.body.path) && spell(body, one)) || []),
    );
  }
  return byBody.get(body) ?? [];
}
