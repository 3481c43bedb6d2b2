/** Work on the default stream spoils the capture of a blocking stream, and stays out of the graph of any other. */
import { argumentsOf, launchesIn, operationsIn } from "../../../analysis/api/database";
import { cudaApiOf, isCall, type CallNode, type Node } from "../../../analysis/api/ir";
import { isPerThreadStream, makesBlockingStream } from "../../../analysis/api/models";
import { encloses, type SyntaxNode } from "../../../analysis/api/syntax";
import type { Source } from "../../common/expressions";
import { isDefaultStream, streamsOf } from "../stream-ignored/streams";

function isCreatedBlocking(source: Source, stream: SyntaxNode | undefined): boolean {
  const local = source.local(stream);
  const [change, ...others] = local ? source.changesOf(local) : [];
  const creation = source.cfg.nodes
    .filter(isCall)
    .find((node) => cudaApiOf(node) && node.syntax && change && encloses(node.syntax, change));
  const flags = source.text(argumentsOf(creation?.syntax)[1]);
  return creation !== undefined && others.length === 0 && makesBlockingStream(creation.instruction.name, flags);
}

/** By its node, what each does to the capture. */
export function defaultStreamWork(source: Source, open: CallNode): Map<Node, string> {
  const [stream] = argumentsOf(open.syntax);
  // `stream-ignored` tells of a stream that the function is given, and a build can make the thread's stream the default.
  const isGiven = streamsOf(source).some((local) => local === source.local(stream));
  if (isGiven || source.words(source.definition(stream)).some(isPerThreadStream)) return new Map();
  const isBlocking = isCreatedBlocking(source, stream);
  const transfers = operationsIn(source).filter(({ action, isWrapped, api, syntax }) => {
    if ((action !== "copy" && action !== "fill") || isWrapped) return false;
    // Beside a non-blocking stream, a blocking copy works, and may be meant to run only once.
    return api.isAsynchronous ? api.roles?.stream !== undefined && isDefaultStream(source, syntax.stream) : isBlocking;
  });
  const launches = launchesIn(source).filter((launch) => isDefaultStream(source, launch.stream));
  const outcome = isBlocking ? "and so spoils the capture" : "and so stays out of the graph, or spoils the capture";
  return new Map([...transfers, ...launches].map(({ node }) => [node, `goes to the default stream, ${outcome}`]));
}
