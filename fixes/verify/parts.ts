/** What is checked again after a fix: the functions that it concerns, or whole files. */
import type { Project } from "../../analysis/api/database";
import { groupBy, type FunctionOutline, type Span } from "../../analysis/api/syntax";
import { offsetAfter } from "../edit/apply-edits";
import type { Edit } from "../fix";

export interface Part {
  readonly path: string;
  /** Undefined for the whole file. */
  readonly outline: FunctionOutline | undefined;
}

/** A macro or a class may matter to any function of its file. */
export function partsTouched(project: Project, spans: readonly Span[]): Part[] {
  return [...groupBy(spans, ({ path }) => path)].flatMap(([path, ofFile]): Part[] => {
    const functions = project.frontEnd(path).separateFunctions(path);
    const outlines = ofFile.map(({ start, end }) =>
      functions.find(({ nameSpan, body }) => nameSpan.end <= start && end <= body.end),
    );
    const hasDefinition = ofFile.some(({ start, end }) =>
      /\\[\r\n]/.test(project.files.text.get(path)?.slice(start, end) ?? ""),
    );
    return outlines.includes(undefined) || hasDefinition
      ? [{ path, outline: undefined }]
      : [...new Set(outlines)].map((outline) => ({ path, outline }));
  });
}

/** The same parts in the patched project. Undefined if the edits have done away with one. */
export function partsAfter(
  { files }: Project,
  parts: readonly Part[],
  edits: ReadonlyMap<string, readonly Edit[]>,
): Part[] | undefined {
  const moved = parts.flatMap(({ path, outline: before }): Part[] => {
    if (!before) return [{ path, outline: undefined }];
    const start = offsetAfter(edits.get(path) ?? [], before.nameSpan.start);
    const outline = files.outline.get(path).functions.find(({ nameSpan }) => nameSpan.start === start);
    return outline ? [{ path, outline }] : [];
  });
  return moved.length === parts.length ? moved : undefined;
}
