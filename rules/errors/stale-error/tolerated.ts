/** A failure that one function lets pass by its name, and that the check after a launch in another then reads. */
import {
  afterCall,
  allNodesAfter,
  lastErrorChecksIn,
  mayReadLastError,
  type CfgContext,
} from "../../../analysis/api/database";
import { apiOf, isCall, isDiscarded, isLaunch, reachable, type CallNode, type Node } from "../../../analysis/api/ir";
import { isCudaName, isQuery, wordsOf } from "../../../analysis/api/models";
import type { Report } from "../../rule";

/** The failures that the function's own tests name, from the call up to the next call of the library. */
function failuresNamedAfter({ cfg }: CfgContext, call: CallNode): string[] {
  const { library } = apiOf(call) ?? {};
  const tests = [...reachable(call.next, (node) => apiOf(node)?.library === library)].filter(
    ({ instruction, syntax }) => instruction.kind === "branch" && syntax && cfg.syntax.isWritten(syntax),
  );
  const names = tests.flatMap(({ syntax }) => (syntax ? cfg.syntax.tokensOf(syntax) : [])).map(({ text }) => text);
  return [...new Set(names)].filter(
    (name) => isCudaName(name) && wordsOf(name).includes("error") && name !== library?.status?.unloaded,
  );
}

function checkAfterLaunch({ project, path, cfg }: CfgContext): Node | undefined {
  const others = project.files.functionsWhere(
    path,
    (outline) => outline !== cfg.outline && mayReadLastError(project, outline),
  );
  for (const other of others.flatMap((outline) => project.cfg(outline) ?? [])) {
    const launch = other.nodes.find(isLaunch);
    const readers = other.nodes.filter(isCall).filter((node) => apiOf(node)?.readsLastError);
    // One that clears the error before its launch is safe from it.
    if (!launch || readers.some((reader) => reader.index < launch.index && isDiscarded(reader))) continue;
    const check = lastErrorChecksIn(project, other).find(({ index }) => index > launch.index);
    if (check) return check;
  }
  return undefined;
}

export function toleratedErrors(context: CfgContext): Report[] {
  const { project, cfg } = context;
  return cfg.nodes.filter(isCall).flatMap((node): Report[] => {
    const api = apiOf(node);
    if (!api?.library.lastError || isQuery(api) || api.readsLastError || isDiscarded(node)) return [];
    const mayClear = (other: Node): boolean => {
      const callee = isCall(other) ? other.instruction.callee : undefined;
      if (callee?.kind === "project") return callee.candidates.some((outline) => mayReadLastError(project, outline));
      return apiOf(other)?.readsLastError === true;
    };
    const name = failuresNamedAfter(context, node).find((failure) => {
      const after = allNodesAfter(cfg, project.summaryProvider, afterCall(node, { name: failure }));
      // The next round of a loop makes the call again, and what follows that is not this failure's doing.
      const own = [...reachable(node.next, (other) => other === node || !after.has(other))].filter((other) =>
        after.has(other),
      );
      const goesOn = own.some((other) => other === node || other.instruction.kind === "return");
      const isReported = own.some(
        ({ instruction }) =>
          instruction.kind === "throw" ||
          (instruction.kind === "return" && instruction.value && instruction.value.kind !== "constant"),
      );
      return goesOn && !isReported && !own.some(mayClear);
    });
    const check = name === undefined ? undefined : checkAfterLaunch(context);
    if (!check) return [];
    return [
      {
        span: node.span,
        symbol: api.name,
        message: `${name} is tolerated but not cleared, so the check after a later launch fails with it`,
        trace: [
          { span: node.span, message: `${api.name} gives ${name}, and the code carries on` },
          { span: check.span, message: "The old error is read" },
        ],
      },
    ];
  });
}
