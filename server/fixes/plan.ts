import type { Finding, Fix } from "../../rules/finding";
import { isWithin } from "../files/paths";
import type { Notice } from "../notice";
import { applyEdits, mergeFixes } from "./merge";

/** Overlapping fixes take a round each, so this is above the findings of any one function. It ends fixes that cycle. */
const MAX_ROUNDS = 50;

export interface FixableProject {
  readonly root: string;
  read(path: string): string | undefined;
  /** Makes the analysis see this text in place of the file's, until the returned function is called. */
  substitute(path: string, text: string): () => void;
  syntaxErrorCount(path: string, text: string): number;
}

export interface FixRequest {
  /** The findings to fix, as the project stands in this round. */
  readonly findings: (round: number) => readonly Finding[];
  readonly unsafe: boolean;
  /** Why this file must not be edited, if so. */
  whyNotEditable?(path: string): string | undefined;
}

export interface FileChange {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

export interface FixPlan {
  readonly changes: readonly FileChange[];
  readonly fixed: readonly Finding[];
  /** Files that are left alone, together with every fix that touches them. */
  readonly refused: readonly Notice[];
}

/** Works out the texts that result from fixing until nothing changes. The project is left as it was. */
export function planFixes(project: FixableProject, request: FixRequest): FixPlan {
  const refused = new Map<string, string>();
  const isEditable = (path: string): boolean => {
    const outside = isWithin(project.root, path) ? undefined : "it is outside the project";
    const reason = refused.get(path) ?? outside ?? request.whyNotEditable?.(path);
    if (reason !== undefined) refused.set(path, reason);
    return reason === undefined;
  };
  const allows = (fix: Fix): boolean =>
    (request.unsafe || fix.safety === "safe") && fix.edits.every((edit) => isEditable(edit.path));

  // A fix may span files, so refusing one file means starting again without the fixes that touch it.
  for (;;) {
    const { changes, fixed, unsettled } = fixInRounds(project, request, allows);
    const broken = changes.filter(
      ({ path, before, after }) => project.syntaxErrorCount(path, after) > project.syntaxErrorCount(path, before),
    );
    if (broken.length === 0 && unsettled.length === 0) {
      return { changes, fixed, refused: [...refused].map(([path, reason]) => ({ path, reason })) };
    }
    for (const path of unsettled) refused.set(path, `its fixes did not settle in ${MAX_ROUNDS} rounds`);
    for (const { path } of broken) refused.set(path, "the fixes would add a syntax error");
  }
}

function fixInRounds(
  project: FixableProject,
  request: FixRequest,
  allows: (fix: Fix) => boolean,
): { changes: FileChange[]; fixed: Finding[]; unsettled: string[] } {
  const changes = new Map<string, FileChange>();
  const fixed: Finding[] = [];
  const undoSteps: (() => void)[] = [];
  let justChanged: string[] = [];
  try {
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const merged = mergeFixes(request.findings(round), allows);
      justChanged = [];
      for (const [path, edits] of merged.edits) {
        const text = project.read(path) ?? "";
        const after = applyEdits(text, edits);
        if (after === text) continue;
        changes.set(path, { path, before: changes.get(path)?.before ?? text, after });
        undoSteps.push(project.substitute(path, after));
        justChanged.push(path);
      }
      if (justChanged.length === 0) break;
      fixed.push(...merged.fixed);
    }
  } finally {
    for (const undo of undoSteps.reverse()) undo();
  }
  return { changes: [...changes.values()], fixed, unsettled: justChanged };
}
