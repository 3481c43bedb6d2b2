import { argumentsOf, spellingBeside, type Launch, type Operation } from "../../../analysis/api/database";
import type { CallNode } from "../../../analysis/api/ir";
import { libraryFunction, QUEUED_SUFFIX } from "../../../analysis/api/models";
import { fieldOf } from "../../../analysis/api/syntax";
import type { Fix } from "../../../fixes/fix";
import type { Source } from "../../common/expressions";

const titleFor = (stream: string): string => `Pass ${stream}`;

export function launchOn(source: Source, { block, sharedBytes, stream: given }: Launch, stream: string): Fix[] {
  if (given) return source.rewrite(titleFor(stream), [given, () => stream]);
  const added = sharedBytes ? `, ${stream}` : `, 0, ${stream}`;
  return source.rewrite(titleFor(stream), [sharedBytes ?? block, (last) => last + added]);
}

/** Declines unless the stream is the next parameter, which is at that position. */
export function appendStream(source: Source, { syntax }: CallNode, at: number | undefined, stream: string): Fix[] {
  const given = argumentsOf(syntax);
  return given.length === at ? source.rewrite(titleFor(stream), [given.at(-1), (last) => `${last}, ${stream}`]) : [];
}

export function queueOn(source: Source, { node, api, syntax, action, direction }: Operation, stream: string): Fix[] {
  if (syntax.stream) return source.rewrite(titleFor(stream), [syntax.stream, () => stream]);
  if (api.isAsynchronous) return appendStream(source, node, api.roles?.stream, stream);
  const [callee, given] = [fieldOf(node.syntax, "function"), argumentsOf(node.syntax)];
  const hasQueuedForm = libraryFunction(api.name + QUEUED_SUFFIX)?.roles?.stream === given.length;
  // Code after a blocking copy to the host counts on its result.
  const hostMayGoOn = action === "fill" || direction === "deviceToDevice";
  const queued = spellingBeside(source.project, source.cfg, node, api.name + QUEUED_SUFFIX);
  if (!hasQueuedForm || !hostMayGoOn || !queued) return [];
  return source.rewrite(
    `Queue it on ${stream}`,
    [callee, () => queued],
    [given.at(-1), (last) => `${last}, ${stream}`],
  );
}
