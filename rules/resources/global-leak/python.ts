import type { PythonContext } from "../../../analysis/api/database";
import { isLeftInGlobal } from "../../../analysis/api/python";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Report } from "../../rule";

export function globalLeaksInPython(context: PythonContext): Report[] {
  const { project, facts, cfg } = context;
  return facts.resources.flatMap((resource) => {
    const { acquired, home, losses } = resource;
    if (home?.kind !== "global" || losses.length > 0 || !isLeftInGlobal(project, cfg, resource)) return [];
    const message = `${subjectOf({ ...acquired, symbol: home.name })} is held by a global, and nothing releases it`;
    return { span: acquired.node.span, symbol: home.name, message, trace: acquisitionTrace(context, acquired) };
  });
}
