/** The stream that a function works on. */
import { argumentsOf, isPreprocessorTest, type Local } from "../../../analysis/api/database";
import { isCall, partsOf, reachable, successors, variableIn, type Node, type Value } from "../../../analysis/api/ir";
import {
  givesCurrentStream,
  hasStreamWord,
  isDefaultStreamName,
  isReleaseName,
  namesStream,
} from "../../../analysis/api/models";
import { ancestorsOf, baseName, encloses, fieldOf, type SyntaxNode, type Type } from "../../../analysis/api/syntax";
import type { Source } from "../../common/expressions";

export function isStream(type: Type | undefined): boolean {
  return type?.indirections === 0 && namesStream(baseName(type));
}

export function isDefaultStream(source: Source, stream: SyntaxNode | undefined): boolean {
  const node = source.bare(stream);
  return !node || (!source.local(node) && source.constant(node) === 0) || isDefaultStreamName(source.text(node));
}

function isDestroyed(source: Source, local: Local): boolean {
  return source.cfg.nodes.some(
    (node) =>
      isCall(node) && isReleaseName(node.instruction.name) && source.local(argumentsOf(node.syntax)[0]) === local,
  );
}

/** One that the function creates is for a part of its work only, and a reference that is not const is filled in. */
function isGivenStream(source: Source, local: Local): boolean {
  const { name, type, role, initializers } = local;
  if (name === "" || source.changesOf(local).length > 0) return false;
  if (role === "parameter") return isStream(type) && local.scope.type !== "for_range_loop";
  const [value] = initializers;
  if (!value || isDefaultStream(source, value)) return false;
  const isCurrent = source.words(value).some(givesCurrentStream);
  const isFetched = isStream(type) ? isCurrent || local.uses.length > 0 : isCurrent && baseName(type) === "auto";
  return isFetched && !isDestroyed(source, local);
}

export function streamsOf(source: Source): Local[] {
  return source.locals.filter((local) => isGivenStream(source, local));
}

export function isInScope({ scope, declarator }: Local, node: SyntaxNode | undefined): boolean {
  return node !== undefined && encloses(scope, node) && (declarator?.last ?? 0) < node.first;
}

export function isOn({ uses }: Local, { syntax }: Node): boolean {
  return syntax !== undefined && uses.some((use) => encloses(syntax, use));
}

/** As under `if (stream == 0)`, or after `if (stream) return queue(stream);`. */
export function dependsOnStream({ cfg }: Pick<Source, "cfg">, node: Node, { name }: Pick<Local, "name">): boolean {
  const isTheStream = (value: Value): boolean => {
    const tested = variableIn(value)?.name ?? "";
    return tested === name || hasStreamWord(tested);
  };
  return cfg.nodes.some((test) => {
    if (test.instruction.kind !== "branch" || !partsOf(test.instruction.condition).some(isTheStream)) return false;
    return successors(test).filter((side) => reachable(side, (other) => other === test).has(node)).length === 1;
  });
}

/** As in `if (async) queue(stream); else block();`. */
export function hasQueuedAlternative(source: Source, { syntax }: Node, { uses }: Local): boolean {
  return ancestorsOf(syntax).some((choice) => {
    if (!/^(?:if_statement|conditional_expression)$/.test(choice.type)) return false;
    const arms = [fieldOf(choice, "consequence"), fieldOf(choice, "alternative")];
    const other = arms.find((arm) => arm && !encloses(arm, syntax));
    const isInArm = arms.some((arm) => arm && encloses(arm, syntax));
    return (
      isInArm && !isPreprocessorTest(source.cfg.syntax, choice) && uses.some((use) => other && encloses(other, use))
    );
  });
}
