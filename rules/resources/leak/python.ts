import type { PythonContext } from "../../../analysis/api/database";
import { idleCounterpart } from "../../../analysis/api/python";
import { acquisitionTrace, subjectOf } from "../../common/leaks";
import type { Report } from "../../rule";

/** Every caller loses what the wrapper gives, so this is told once, where the handle is made. */
export function leaksThroughWrappers(context: PythonContext): Report[] {
  const { project, facts, cfg } = context;
  return facts.resources.flatMap(({ acquired, losses }): Report[] => {
    const isLostHere = acquired.call.via !== "subject" && losses.some(({ isError }) => !isError);
    const idle = isLostHere ? undefined : idleCounterpart(project, cfg, acquired);
    if (!idle) return [];
    const { release, option } = idle;
    const failing = `${release.name} does not release it${option === undefined ? "" : ` for every \`${option}\``}`;
    return [
      {
        span: acquired.node.span,
        symbol: acquired.symbol,
        impact: "high",
        cause: cfg.outline.name,
        message: `${subjectOf(acquired)} leaks when the caller gives it back: ${failing}`,
        trace: [...acquisitionTrace(context, acquired), { span: release.nameSpan, message: failing }],
      },
    ];
  });
}
