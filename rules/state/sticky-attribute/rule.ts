import { spellingBeside, type CfgContext } from "../../../analysis/api/database";
import {
  apiOf,
  isCall,
  isLaunch,
  variableIn,
  type CallNode,
  type Node,
  type Value,
  type Variable,
} from "../../../analysis/api/ir";
import {
  ATTRIBUTE_SETTERS,
  launchesKernel,
  SHARED_MEMORY_CAPS,
  SHARED_SIZE_FIELDS,
} from "../../../analysis/api/models";
import { flatMap } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { statementAround } from "../../../fixes/edit/editing";
import { writtenSpan } from "../../../fixes/edit/written";
import type { Fix } from "../../../fixes/fix";
import type { Report, Rule } from "../../rule";

/** Compared with the present cap, or with the default one. A test against zero only skips an empty request. */
function isOnlyRaised({ cfg }: CfgContext, call: CallNode, size: Variable): boolean {
  const isLimit = (value: Value): boolean =>
    variableIn(value) !== size && (value.kind !== "constant" || value.value > 0);
  return cfg.nodes.slice(0, call.index).some(({ instruction }) => {
    const test =
      instruction.kind === "branch" && instruction.condition.kind === "operation" ? instruction.condition : undefined;
    return (
      test &&
      /^[<>]=?$/.test(test.operator) &&
      test.operands.some((value) => variableIn(value) === size) &&
      test.operands.some(isLimit)
    );
  });
}

function removeCall({ project, cfg, path, text }: CfgContext, node: CallNode): Fix[] {
  const layout = layoutOf(project, path);
  const statement = statementAround(cfg, text, node);
  const call = writtenSpan(cfg.syntax, text, node.syntax);
  if (!statement || !call) return [];
  const { start, end } = statement.span;
  const isWhole = statement.form === "macro" || node.syntax?.parent === statement.syntax;
  const isWholeLines = layout.startsLine(start) && layout.endOfLine(end) === end;
  const removed = isWholeLines
    ? { path, start: layout.lineStart(start), end: end + layout.lineEnd.length }
    : statement.span;
  const success = spellingBeside(project, cfg, node, apiOf(node)?.library.status?.success ?? "0");
  if (!isWhole && success === undefined) return [];
  const edit = isWhole ? { ...removed, text: "" } : { ...call, text: success ?? "" };
  // A launch that needs more than the default cap must now have it raised elsewhere.
  return [{ title: "Remove the call", safety: "unsafe", edits: [edit] }];
}

function report(context: CfgContext, node: CallNode): Report[] {
  const { name, arguments: values } = node.instruction;
  const setter = apiOf(node) && ATTRIBUTE_SETTERS.get(name);
  const [attribute, size] = [values[setter?.attribute ?? -1], variableIn(values[setter?.value ?? -1])];
  if (attribute?.kind !== "named" || !SHARED_MEMORY_CAPS.has(attribute.name) || size?.role !== "parameter") return [];
  const isSize = (value: Value): boolean => variableIn(value) === size;
  const configures = ({ instruction }: Node): boolean =>
    instruction.kind === "assign" &&
    instruction.target.kind === "field" &&
    SHARED_SIZE_FIELDS.has(instruction.target.name) &&
    isSize(instruction.value);
  const launches = context.cfg.nodes.filter(isCall).filter((other) => {
    const api = apiOf(other);
    return isLaunch(other) || (api && launchesKernel(api));
  });
  const isPerLaunch =
    context.cfg.nodes.some(configures) || launches.some(({ instruction }) => instruction.arguments.some(isSize));
  if (!isPerLaunch || isOnlyRaised(context, node, size)) return [];
  return [
    {
      span: node.span,
      symbol: name,
      // Set anew just before each launch, it harms only other threads and other launch sites.
      severity: launches.length > 0 ? "hint" : undefined,
      message: `\`${size.name}\` is the size for one launch, but it stays on the kernel as its cap: a larger launch from elsewhere then fails`,
      trace: [],
      planFixes: () => (launches.length > 0 ? [] : removeCall(context, node)),
    },
  ];
}

function check(context: CfgContext): Report[] {
  return flatMap(context.cfg.nodes.filter(isCall), (node) => report(context, node));
}

export const stickyAttribute: Rule = {
  id: "sticky-attribute",
  severity: "info",
  summary: "A per-launch value is written to a lasting attribute of a kernel.",
  check: (code) => code.in("cpp").cfgs(check),
};
