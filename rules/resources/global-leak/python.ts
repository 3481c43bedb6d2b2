import type { PythonContext } from "../../../analysis/api/database";
import { isPythonFunction, isReleasedSomewhere } from "../../../analysis/api/python";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Report } from "../../rule";

export function globalLeaksInPython(context: PythonContext): Report[] {
  const { project, facts, cfg } = context;
  const { outline } = cfg;
  return facts.resources.flatMap(({ acquired, home, losses }) => {
    if (home?.kind !== "global" || losses.length > 0 || !isPythonFunction(outline)) return [];
    // Not a name of this module.
    if (!/^\w+$/.test(home.name) || isReleasedSomewhere(project, home, acquired.kind, outline)) return [];
    const message = `${subjectOf({ ...acquired, symbol: home.name })} is held by a global, and nothing releases it`;
    return { span: acquired.node.span, symbol: home.name, message, trace: acquisitionTrace(context, acquired) };
  });
}
