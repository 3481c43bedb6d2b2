/** Which calls may make the host wait for queued work. It errs on the side of a wait. */
import { CALL_DEPTH } from "../../engine/context";
import type { Node } from "../../ir/cfg";
import { cudaApiOf, isCall, isLaunch, withLambdas } from "../../ir/search";
import { givesScalar, hasStreamWord, isWaitName, waitsForResult } from "../../models/default-stream";
import type { ApiFunction } from "../../models/lookup";
import { isAsynchronousName } from "../../models/naming";
import { isStreamType } from "../../models/streams";
import { isLastErrorReader } from "../../models/usage";
import { baseName } from "../../syntax/declarators";
import { fieldOf } from "../../syntax/parser";
import { Expressions } from "../expressions/expressions";
import { calleesOf } from "./operations";

/** A blocking copy waits, and so does the release of the GPU's memory. */
export function waits({ name, action, isAsynchronous, releases, isTeardown }: ApiFunction): boolean {
  if (isAsynchronous) return false;
  if (givesScalar(name)) return true;
  const releasesMemory = releases.some(({ kind }) => kind.space !== undefined);
  return action === "wait" || action === "query" || action === "copy" || releasesMemory || isTeardown === true;
}

/** As where a macro waits in debug builds, and otherwise only asks for the last error. */
function isLeftOutOfSomeBuilds({ project, cfg }: Expressions, { syntax }: Node): boolean {
  const macro = syntax && cfg.syntax.token(syntax.first).macro;
  const definitions = macro && project.files.directives.get(macro.span.path).macros.get(macro.name);
  return (definitions ?? []).some(({ body }) => {
    const names = body.map(({ text }) => text);
    return names.some(isLastErrorReader) && !names.some(isWaitName);
  });
}

function isGivenStream(code: Expressions, { syntax }: Node): boolean {
  const isStream = (word: string): boolean =>
    hasStreamWord(word) || code.locals.some(({ name, type }) => name === word && isStreamType(baseName(type)));
  return code.words(syntax).some(isStream);
}

export function mayWait(code: Expressions, node: Node, depth = CALL_DEPTH, seen = new Set<unknown>()): boolean {
  if (!isCall(node) || isLaunch(node)) return false;
  const api = cudaApiOf(node);
  const releasesNull = api?.releases.length && node.instruction.arguments[0]?.kind === "constant";
  if (api) return !releasesNull && waits(api) && !isLeftOutOfSomeBuilds(code, node);
  const { name, callee, role } = node.instruction;
  if (callee.kind === "value" || (isWaitName(name) && !isAsynchronousName(name))) return true;
  if (callee.kind !== "project") {
    if (waitsForResult(code.text(fieldOf(node.syntax, "function")))) return true;
    // What is given a stream may wait for it.
    return callee.kind !== "api" && role !== "destructor" && isGivenStream(code, node);
  }
  const mayUseGpu = callee.candidates.some(
    ({ mentions }) => code.project.relevance.mayHave("calls", mentions) || [...mentions].some(isWaitName),
  );
  if (!mayUseGpu) return isGivenStream(code, node);
  const callees = depth > 0 ? calleesOf(code.project, node) : undefined;
  const bodyWaits = ({ project, cfg }: Expressions): boolean =>
    seen.size < seen.add(cfg).size &&
    withLambdas(cfg).some((part) => {
      const inside = new Expressions(project, part);
      return part.nodes.some((inner) => mayWait(inside, inner, depth - 1, seen));
    });
  return callees?.some(bodyWaits) ?? true;
}
