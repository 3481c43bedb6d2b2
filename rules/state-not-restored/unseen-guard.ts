/** A guard whose destructor is out of sight may set back what the function changes. */
import type { Setting } from "../../analysis/catalog/types";
import type { Graph, Node } from "../../analysis/flow/graph";
import { inferredTypes } from "../../analysis/flow/lower-expression";
import { apiOf, isCall, type CallNode } from "../../analysis/flow/search";
import { Types, type KnownType } from "../../analysis/flow/types";
import type { Project } from "../../analysis/project/project";
import { viewpointOf } from "../../analysis/project/symbols";
import { baseName, looksLikeMacro } from "../../analysis/syntax/declarators";
import { fieldOf, type SyntaxNode } from "../../analysis/syntax/parser";
import { encloses } from "../../analysis/syntax/tree";
import { symbolOf } from "../../analysis/walk/resources";
import { writtenBy } from "../fixes/debts/places";
import { wordsOf } from "../fixes/text/names";

const GUARDS = /^(?:guard|scoped?|raii|restorer?|saver?|switcher|setter)$/;
const LOCKS = /^(?:lock|mutex)$/;
/** By a setting's id: the words for it in a guard's name, where they are not those of the id. */
const SUBJECTS: Readonly<Record<string, RegExp>> = {
  device: /^(?:dev|device|gpu|cuda)$/,
  context: /^(?:ctx|context)$/,
};

/** A statement that makes an object, and the names that tell what it is. */
interface Unseen {
  readonly statement: SyntaxNode;
  readonly names: readonly string[];
}

function hasUnseenEnd({ symbols }: Project, known: KnownType | undefined): boolean {
  if (known?.category !== "class" || !known.outline) return known?.category === "foreign";
  return known.outline.prototypes.some(({ name }) => name.startsWith("~")) && !symbols.destructor(known.outline);
}

/** As in `auto held = makeGuard()`, or a macro that stands as a statement. */
function madeByCall({ syntax }: Graph, { instruction: { name, callee }, syntax: call }: CallNode): Unseen[] {
  const statement = call?.parent?.type === "init_declarator" ? call.parent.parent : call?.parent;
  if (callee.kind !== "unknown" || !statement) return [];
  const type = fieldOf(statement, "type");
  const lasts = statement.type === "expression_statement" ? looksLikeMacro(name) : type && syntax.word(type) === "auto";
  return lasts ? [{ statement, names: [name] }] : [];
}

function unseenObjects(project: Project, graph: Graph): Unseen[] {
  const types = new Types(project.symbols, viewpointOf(graph.outline));
  const variables = graph.nodes
    .flatMap(writtenBy)
    .flatMap((place) => (place.kind === "variable" ? place.variable : []));
  const declared = [...new Set(variables)].flatMap((variable): Unseen[] => {
    const { role, declaration: statement, type, name } = variable;
    const known = inferredTypes.get(variable) ?? types.know(type);
    const isUnseen = role === "local" && statement && !type?.isReference && hasUnseenEnd(project, known);
    return isUnseen ? [{ statement, names: [baseName(known?.type), name] }] : [];
  });
  return [...declared, ...graph.nodes.filter(isCall).flatMap((call) => madeByCall(graph, call))];
}

/** The variables that the setting is read into or set back from. */
function savedNames({ nodes }: Graph, kind: Setting, change: Node): string[] {
  return nodes.filter(isCall).flatMap((node) => {
    const setting = apiOf(node)?.setting;
    return setting?.kind === kind && node !== change ? symbolOf(node.instruction.arguments[setting.argument ?? 0]) : [];
  });
}

/** It lasts past the change, and either is given the saved value, or is named for the setting and there in time to save it. */
export function hasUnseenGuard(project: Project, graph: Graph, kind: Setting, change: Node): boolean {
  const saved = savedNames(graph, kind, change);
  const isSubject = (word: string): boolean => SUBJECTS[kind.id]?.test(word) ?? word === kind.id.split("-").at(-1);
  return unseenObjects(project, graph).some(({ statement, names }) => {
    const words = names.flatMap(wordsOf);
    const isGuard = words.some((word) => GUARDS.test(word)) && !words.some((word) => LOCKS.test(word));
    if (!isGuard || !statement.parent || !encloses(statement.parent, change.syntax)) return false;
    const isEarlier = statement.last < (change.syntax?.first ?? 0);
    return (
      (isEarlier && words.some(isSubject)) || graph.syntax.tokensOf(statement).some(({ text }) => saved.includes(text))
    );
  });
}
