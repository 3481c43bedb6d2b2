/** A guard whose destructor is unresolved may set back what the function changes. */
import { symbolOf, type Project } from "../../../analysis/api/database";
import {
  apiOf,
  inferredTypes,
  isCall,
  Types,
  viewpointOf,
  type CallNode,
  type Cfg,
  type KnownType,
  type Node,
} from "../../../analysis/api/ir";
import {
  isInstrumentName,
  isLockName,
  isStateGuardName,
  looksLikeMacro,
  wordsOf,
  type Setting,
} from "../../../analysis/api/models";
import { baseName, encloses, fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import { writtenBy } from "../../../fixes/cpp/obligations/places";

/** By a setting's id: the words for it in a guard's name, where they are not those of the id. */
const SUBJECTS: Readonly<Record<string, RegExp>> = {
  device: /^(?:dev|device|gpu|cuda)$/,
  context: /^(?:ctx|context)$/,
};

/** A statement that makes an object, and the names that tell what it is. */
interface Unresolved {
  readonly statement: SyntaxNode;
  readonly names: readonly string[];
}

function hasUnresolvedEnd({ symbols }: Project, known: KnownType | undefined): boolean {
  if (known?.category !== "class" || !known.outline) return known?.category === "foreign";
  return known.outline.prototypes.some(({ name }) => name.startsWith("~")) && !symbols.destructor(known.outline);
}

/** As in `auto held = makeGuard()`, or a macro that stands as a statement. */
function madeByCall({ syntax }: Cfg, { instruction: { name, callee }, syntax: call }: CallNode): Unresolved[] {
  const statement = call?.parent?.type === "init_declarator" ? call.parent.parent : call?.parent;
  if (callee.kind !== "unknown" || !statement) return [];
  const type = fieldOf(statement, "type");
  const lasts = statement.type === "expression_statement" ? looksLikeMacro(name) : type && syntax.word(type) === "auto";
  return lasts ? [{ statement, names: [name] }] : [];
}

function unresolvedObjects(project: Project, cfg: Cfg): Unresolved[] {
  const types = new Types(project.symbols, viewpointOf(cfg.outline));
  const variables = cfg.nodes.flatMap(writtenBy).flatMap((place) => (place.kind === "variable" ? place.variable : []));
  const declared = [...new Set(variables)].flatMap((variable): Unresolved[] => {
    const { role, declaration: statement, type, name } = variable;
    const known = inferredTypes.get(variable) ?? types.know(type);
    const isUnresolved = role === "local" && statement && !type?.isReference && hasUnresolvedEnd(project, known);
    return isUnresolved ? [{ statement, names: [baseName(known?.type), name] }] : [];
  });
  return [...declared, ...cfg.nodes.filter(isCall).flatMap((call) => madeByCall(cfg, call))];
}

/** The variables that the setting is read into or set back from. */
function savedNames({ nodes }: Cfg, kind: Setting, change: Node): string[] {
  return nodes.filter(isCall).flatMap((node) => {
    const setting = apiOf(node)?.setting;
    return setting?.kind === kind && node !== change ? symbolOf(node.instruction.arguments[setting.argument ?? 0]) : [];
  });
}

/** It is made with no arguments just before the change, and never named again. */
function isThereForItsEnd({ syntax }: Cfg, statement: SyntaxNode, name: string, change: Node): boolean {
  const siblings = statement.parent?.children ?? [];
  const next = siblings[siblings.indexOf(statement) + 1];
  const isBare = syntax.token(statement.last - 1).text === name;
  return (
    isBare && !!next && encloses(next, change.syntax) && syntax.tokens.filter(({ text }) => text === name).length === 1
  );
}

/** It lasts past the change, and either is given the saved value, or is named for the setting and there in time to save it. */
export function hasUnresolvedGuard(project: Project, cfg: Cfg, kind: Setting, change: Node): boolean {
  const saved = savedNames(cfg, kind, change);
  const isSubject = (word: string): boolean => SUBJECTS[kind.id]?.test(word) ?? word === kind.id.split("-").at(-1);
  return unresolvedObjects(project, cfg).some(({ statement, names }) => {
    const words = names.flatMap(wordsOf);
    if (words.some(isLockName) || !statement.parent || !encloses(statement.parent, change.syntax)) return false;
    if (!words.some(isStateGuardName))
      return isThereForItsEnd(cfg, statement, names.at(-1) ?? "", change) && !words.some(isInstrumentName);
    const isEarlier = statement.last < (change.syntax?.first ?? 0);
    return (
      (isEarlier && words.some(isSubject)) || cfg.syntax.tokensOf(statement).some(({ text }) => saved.includes(text))
    );
  });
}
