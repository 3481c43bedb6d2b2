import type { Cfg } from "./cfg";

/** The process ends with it. */
export function isMain({ role, outline: { scope, name } }: Cfg): boolean {
  return role === "function" && scope.length === 0 && (name === TOP_LEVEL || /^(?:w?main|WinMain)$/.test(name));
}

/** The name of the function that stands for a module's top-level code. */
export const TOP_LEVEL = "<module>";
