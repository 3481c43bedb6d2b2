import type { Fix } from "../../fixes/fix";
import { firstFixOf, type Finding } from "../../rules/finding";
import { isWithin } from "../files/paths";
import type { Notice } from "../notice";
import { describeFixError } from "../wording";
import { fixInRounds, type FileChange, type FixedFinding, type RoundsRequest } from "./rounds";

export interface FixableProject {
  readonly root: string;
  read(path: string): string | undefined;
  /** Makes the analysis see this text in place of the file's, until the returned function is called. */
  substitute(path: string, text: string): () => void;
  syntaxErrorCount(path: string, text: string): number;
}

export interface FixRequest extends RoundsRequest {
  readonly unsafe: boolean;
  /** Why this file must not be edited, if so. */
  whyNotEditable?(path: string): string | undefined;
}

export interface FixPlan {
  readonly changes: readonly FileChange[];
  readonly fixed: readonly FixedFinding[];
  /** Files that are left alone, together with every fix that touches them; and fixes that failed or would add a finding. */
  readonly refused: readonly Notice[];
}

function describeHarm([{ rule, symbol, span }, added]: readonly [Finding, Finding]): Notice {
  const where = added.span.path === span.path ? "" : " in another file";
  const isAlike = added.rule === rule && added.symbol === symbol && where === "";
  const outcome = isAlike ? "leave a finding just like it" : `bring up ${added.rule} of \`${added.symbol}\`${where}`;
  return {
    path: span.path,
    reason: `the fix for ${rule} of \`${symbol}\` would ${outcome}`,
  };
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
  const choose = (finding: Finding): Fix | undefined =>
    firstFixOf(finding, request.unsafe, ({ edits }) => edits.every(({ path }) => isEditable(path)));

  // A fix may span files, so refusing one file means starting again without the fixes that touch it.
  for (;;) {
    const { changes, fixed, harmful, failed } = fixInRounds(project, request, choose);
    const broken = changes.filter(
      ({ path, before, after }) => project.syntaxErrorCount(path, after) > project.syntaxErrorCount(path, before),
    );
    if (broken.length === 0) {
      const files = [...refused].map(([path, reason]) => ({ path, reason }));
      const errors = failed.map(({ span, rule, fixError = "" }) => ({
        path: span.path,
        reason: describeFixError(rule, fixError),
      }));
      return { changes, fixed, refused: [...files, ...harmful.map(describeHarm), ...errors] };
    }
    for (const { path } of broken) refused.set(path, "the fixes would add a syntax error");
  }
}
