import { TOP_LEVEL } from "../python/definitions";
import type { Graph } from "./graph";

/** The process ends with it. */
export function isMain({ role, outline: { scope, name } }: Graph): boolean {
  return role === "function" && scope.length === 0 && (name === TOP_LEVEL || /^(?:w?main|WinMain)$/.test(name));
}
