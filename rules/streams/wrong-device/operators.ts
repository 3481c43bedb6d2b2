/** An operator of PyTorch that launches on whichever device is current. */
import { Expressions, isTensor, launchesIn, someCaller, type Launch, type Local } from "../../../analysis/api/database";
import { withLambdas } from "../../../analysis/api/ir";
import { choosesDevice, hasGeneratedGuard, TENSORS } from "../../../analysis/api/models";
import { encloses, type FunctionOutline, type SyntaxNode } from "../../../analysis/api/syntax";
import { layoutOf } from "../../../fixes/cpp/body";
import { insertion } from "../../../fixes/edit/editing";
import { readStatements } from "../../../fixes/edit/statements";
import type { Fix } from "../../../fixes/fix";
import type { Source } from "../../common/expressions";
import type { Report } from "../../rule";

/** By its own words, by those of its macros, or by those of a function that it calls. */
function guards({ project }: Source, outline: FunctionOutline): boolean {
  const cfg = project.cfg(outline);
  if (!cfg || cfg.syntax.tokens.some(({ kind, text }) => kind === "name" && choosesDevice(text))) return true;
  return cfg.nodes.some(
    ({ instruction }) =>
      instruction.kind === "call" &&
      instruction.callee.kind === "project" &&
      instruction.callee.candidates.some(({ mentions }) => [...mentions].some(choosesDevice)),
  );
}

function tensorGivenTo(source: Source, { node }: Launch): Local | undefined {
  const tensors = source.locals.filter(
    ({ role, type }) => role === "parameter" && isTensor(source.project, source.cfg.outline, type),
  );
  const givesData = ({ last }: SyntaxNode): boolean =>
    source.cfg.syntax.tokens.slice(last + 2, last + 4).some(({ text }) => TENSORS.data.test(text));
  return (
    tensors.find(({ uses }) => uses.some((use) => node.syntax && encloses(node.syntax, use) && givesData(use))) ??
    tensors.find(({ uses }) => uses.some(givesData))
  );
}

function addGuard({ context: { project, path, cfg, text } }: Source, tensor: Local): Fix[] {
  const layout = layoutOf(project, path);
  const { includes } = project.files.directives.get(path);
  const { body } = cfg.outline;
  const [first] = readStatements(cfg, text).filter(({ span }) => span.start > body.start);
  const end = text[body.start] === "{" ? layout.endOfLineAfter(body.start + 1) : undefined;
  const [anchor] = includes;
  if (!first || end === undefined || !anchor || tensor.type.indirections > 0) return [];
  const indent = layout.indentAt(first.start);
  const edits = [insertion(path, end, layout.lineEnd + indent + TENSORS.guard(tensor.name))];
  if (!includes.some(({ target }) => target === TENSORS.guardHeader))
    edits.unshift(insertion(path, anchor.span.end, `${layout.lineEnd}#include <${TENSORS.guardHeader}>`));
  return [{ title: `Make the device of ${tensor.name} current`, safety: "unsafe", edits }];
}

export function unguardedOperator(source: Source): Report[] {
  const { project, cfg } = source;
  const { outline } = cfg;
  // A class mostly chooses its device once, for all its methods.
  if (cfg.role !== "function" || cfg.owner || hasGeneratedGuard(outline.scope)) return [];
  const [launch] = withLambdas(cfg).flatMap((part) => launchesIn(new Expressions(project, part)));
  const tensor = launch && tensorGivenTo(source, launch);
  if (!launch || !tensor || someCaller(project, outline, (caller) => guards(source, caller)) !== false) return [];
  return [
    {
      span: launch.node.span,
      symbol: launch.name,
      impact: "high",
      message: `${launch.name} is launched on the current device, but \`${tensor.name}\` may lie on another`,
      trace: [{ span: outline.nameSpan, message: "Neither this function nor a caller has a device guard" }],
      planFixes: () => addGuard(source, tensor),
    },
  ];
}
