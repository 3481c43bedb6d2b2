import { listedFunction, type ApiFunction } from "../catalog/lookup";
import type { Node } from "../flow/graph";
import { cudaApiOf } from "../flow/search";
import { keys } from "./name-index";
import type { Project } from "./project";

/** The libraries write their names in camel case, with at most a version or a type after an underscore. */
const LIBRARY_SPELLING = /^[a-z]+[A-Z][A-Za-z\d]{2,}(?:_v\d|_64|_\d+[a-z]+_\w+)?$/;

/** A call that surely returns a CUDA library's status. Projects give their own functions the same prefixes. */
export function statusCallOf({ files }: Project, node: Node): ApiFunction | undefined {
  const api = cudaApiOf(node);
  if (!api?.library.status) return undefined;
  if (listedFunction(api.name)) return api;
  const isOwn = [keys.function(api.name), keys.macro(api.name)].some((key) => files.index.files(key).length > 0);
  const { path } = node.span;
  const isDeclared = (file: string): boolean =>
    files.text.get(file)?.includes(api.name) === true &&
    files.outline.get(file).prototypes.some(({ name }) => name === api.name);
  const isCheck = /check|assert/i.test(api.name);
  return LIBRARY_SPELLING.test(api.name) && !isCheck && !isOwn && ![...files.included.get(path)].some(isDeclared)
    ? api
    : undefined;
}
