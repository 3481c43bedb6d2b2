import type { PythonContext } from "../../../analysis/api/database";
import { idleCounterpart } from "../../../analysis/api/python";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Report } from "../../rule";

/** Every caller loses what the wrapper gives, so this is told once, where the handle is made. */
export function leaksThroughWrappers(context: PythonContext): Report[] {
  const { project, facts, cfg } = context;
  return facts.resources.flatMap(({ acquired, losses }): Report[] => {
    const isLostHere = acquired.call.via !== "subject" && losses.some(({ isError }) => !isError);
    const release = isLostHere ? undefined : idleCounterpart(project, cfg, acquired);
    if (!release) return [];
    return [
      {
        span: acquired.node.span,
        symbol: acquired.symbol,
        impact: "high",
        cause: cfg.outline.name,
        message: `${subjectOf(acquired)} leaks when the caller gives it back: ${release.name} does not release it`,
        trace: [
          ...acquisitionTrace(context, acquired),
          { span: release.nameSpan, message: `${release.name} neither releases nor keeps its argument` },
        ],
      },
    ];
  });
}
