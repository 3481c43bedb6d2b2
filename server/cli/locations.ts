import { relative, sep } from "node:path";
import type { Span } from "../../analysis/base/source";
import type { Positions } from "../positions";

/** A span as the command line gives it: relative to the working directory, counted from 1. */
export interface Location {
  readonly path: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function displayPath(path: string): string {
  const shown = relative(".", path).replaceAll(sep, "/") || ".";
  // GitHub Actions takes a line that starts with "::" for a command.
  return /^\s*::/.test(shown) ? `./${shown}` : shown;
}

export function locate(span: Span, positions: Positions): Location {
  const { start, end } = positions.range(span);
  return {
    path: displayPath(span.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

/** `path:line:column`, which terminals and editors turn into a link. */
export function formatLocation(span: Span, positions: Positions): string {
  const { path, line, column } = locate(span, positions);
  return `${path}:${line}:${column}`;
}
