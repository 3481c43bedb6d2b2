/** Says what `--fix` has done. */
import type { Fix } from "../../fixes/fix";
import type { FixedFinding } from "../fixes/rounds";
import type { Positions } from "../positions";
import { labelled, printable } from "../wording";
import { locate, type Location } from "./locations";

/** A finding that is gone, at the place that it had. It has no fix of its own if that of another finding mended it. */
export interface FixedEntry extends Pick<Location, "path" | "line" | "column">, Partial<Pick<Fix, "title" | "safety">> {
  readonly rule: string;
  readonly symbol: string;
}

/** `positions` are of the texts before the fixes. */
export function toFixedEntry({ finding: { rule, span, symbol }, fix }: FixedFinding, positions: Positions): FixedEntry {
  const { path, line, column } = locate(span, positions);
  return { rule, path, line, column, symbol, title: fix?.title, safety: fix?.safety };
}

export function formatFixed(entries: readonly FixedEntry[]): string {
  return entries
    .map(({ rule, path, line, column, symbol, title, safety }) => {
      const how = title && safety ? labelled(title, safety) : `\`${symbol}\`, by the fix of another finding`;
      return `${printable(`${path}:${line}:${column}: fixed ${rule}: ${how}`)}\n`;
    })
    .join("");
}
