import { variableIn } from "../../../analysis/api/ir";
import { isOneStreamName } from "../../../analysis/api/models";
import { boundCallsIn, constantIn, replacing, writtenArgument, type PythonCode } from "../../common/bound-calls";
import type { Report } from "../../rule";
import { dependsOnStream } from "./streams";

/** Python declares no types, so the stream is the one parameter that is named as one. */
export function ignoredStreamsInPython(code: PythonCode): Report[] {
  const { cfg } = code;
  const [stream, ...others] = cfg.parameters.filter(({ name }) => isOneStreamName(name));
  if (!stream || others.length > 0) return [];
  const calls = boundCallsIn(code);
  // It may be an object of another library, which the bindings do not take as it is.
  const isHandle = calls.some(({ given }) => variableIn(given("stream")) === stream);
  return calls
    .filter(({ api, given }) => api.isAsynchronous && api.action && constantIn(given("stream")) === 0)
    .filter(({ node, api }) => /^(?:copy|fill|launch)/.test(api.action ?? "") && !dependsOnStream(code, node, stream))
    .map((call) => ({
      span: call.node.span,
      symbol: call.node.instruction.name,
      impact: "high",
      message: `${call.node.instruction.name} goes to the default stream, although the function works on \`${stream.name}\``,
      trace: [{ span: cfg.outline.nameSpan, message: `\`${stream.name}\` is the stream here` }],
      planFixes: () =>
        isHandle ? replacing(code, `Pass ${stream.name}`, writtenArgument(call, "stream"), stream.name) : [],
    }));
}
