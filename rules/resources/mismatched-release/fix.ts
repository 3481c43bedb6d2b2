import { spellingBeside, symbolOf, type Filling, type RuleContext } from "../../../analysis/api/database";
import { apiOf, type CallNode, type Node } from "../../../analysis/api/ir";
import { listedFunction, type ResourceKind } from "../../../analysis/api/models";
import { fieldOf } from "../../../analysis/api/syntax";
import { Body } from "../../../fixes/cpp/body";
import { isUntyped, typeOfPlace } from "../../../fixes/cpp/obligations/handle-type";
import { sourceOf, spell } from "../../../fixes/cpp/obligations/phrase";
import { writtenSpan } from "../../../fixes/edit/written";
import type { Fix } from "../../../fixes/fix";
import { unlessRefused } from "../../../fixes/refusal";

/** A release that takes more than the handle, such as a stream, has a plain counterpart. */
export function fittingRelease({ kind, call }: Filling["acquires"]): string {
  const isRocm = (name: string): boolean => listedFunction(name)?.library.isRocm === true;
  const plain = kind.release.filter(({ name, arity }) => arity === undefined && isRocm(name) === isRocm(call.name));
  return (plain.find(({ name }) => name === call.releasedBy) ?? plain[0] ?? kind.release[0])?.name ?? "";
}

/** Another path or `#if` branch gives the same name a resource that the release fits as it is. */
function isAlsoFilledToFit(body: Body, release: CallNode, symbol: string): boolean {
  const fits = (kind: ResourceKind): boolean => apiOf(release)?.releases.some((one) => one.kind === kind) === true;
  const fills = (node: Node): boolean =>
    apiOf(node)?.acquires.some(({ kind }) => fits(kind)) === true &&
    node.index < release.index &&
    body
      .textAt(body.around(node)?.span ?? node.span)
      .split(/\W+/)
      .includes(symbol);
  return (
    body.cfg.nodes.some(fills) ||
    body.facts.resources.some(
      ({ acquired }) => acquired.symbol === symbol && acquired.node.index < release.index && fits(acquired.kind),
    )
  );
}

export function useFittingRelease(context: RuleContext, node: CallNode, { node: source, acquires }: Filling): Fix[] {
  const { facts, text } = context;
  const { syntax } = facts.cfg;
  const [call, api, name] = [node.syntax, apiOf(node), fittingRelease(acquires)];
  const wanted = acquires.kind.release.find((release) => release.name === name);
  const operand = call?.type === "delete_expression" ? call.children[0] : fieldOf(call, "arguments")?.children[0];
  // A macro's body serves other callers too.
  const span = writtenSpan(syntax, text, call);
  if (!call || !span || !operand || !api || !wanted) return [];
  // The arguments must suit the new call as they stand.
  if (node.instruction.arguments.length !== 1 || wanted.arity || wanted.type !== api.releases[0]?.call.type) return [];
  const isStatement = call.parent?.type === "expression_statement" && syntax.isWritten(call.parent);
  const isSameLibrary = /^[a-z]+/.exec(name)?.[0] === /^[a-z]+/.exec(api.name)?.[0];
  // A check of the old call's status may not take the new one's.
  if (!isSameLibrary && !(isStatement && syntax.outerSpan(call).start === node.span.start)) return [];
  const [value] = node.instruction.arguments;
  const held = value?.kind === "read" ? value : undefined;
  const body = new Body(context);
  // An `#if` branch that was not read may fill it in the way that the old call fits.
  if (body.isNamedUnread(symbolOf(value), span.start)) return [];
  if (isAlsoFilledToFit(body, node, symbolOf(value))) return [];
  const known = held && typeOfPlace(body, held.place);
  // `delete` needs the type that a cast for the old call took away.
  const isDelete = name.startsWith("delete");
  if (isDelete && isUntyped(known)) return [];
  const argument = unlessRefused(() => spell(sourceOf(body), isDelete ? (held?.syntax ?? operand) : operand));
  const callee = spellingBeside(context.project, facts.cfg, facts.cfg.nodes.includes(source) ? source : node, name);
  if (argument === undefined || callee === undefined) return [];
  const isQualified =
    call.type === "delete_expression" && (known?.type.isConst === true || known?.type.isVolatile === true);
  const replacement = isDelete ? `${name} ${argument}` : `${callee}(${isQualified ? "(void*)" : ""}${argument})`;
  // Another library's call may lack its header here, and unresolved code may fill a member in another way.
  const safety =
    isSameLibrary && facts.cfg.nodes.includes(source) && !/\/[/*]/.test(text.slice(node.span.start, node.span.end))
      ? "safe"
      : "unsafe";
  return [{ title: `Release it with ${callee}`, safety, edits: [{ ...span, text: replacement }] }];
}
