/** Applies fixes round after round, and keeps only those that together bring up no finding. */
import type { Finding, Fix } from "../../rules/finding";
import { applyEdits } from "../../rules/fixes/apply-edits";
import { type Choice, editsOf, mergeFixes } from "./merge";
import { keyOf, surplus } from "./tally";

/** Overlapping fixes take a round each, so this is above the findings of any one function. It ends fixes that cycle. */
export const MAX_ROUNDS = 50;

interface EditableProject {
  read(path: string): string | undefined;
  substitute(path: string, text: string): () => void;
}

export interface RoundsRequest {
  /** The findings to fix, as the project stands in this round. */
  readonly findings: (round: number) => readonly Finding[];
  /** More findings that the fixes must not add to. Each fix is verified, but only alone and in its own function. */
  readonly watched?: () => readonly Finding[];
}

export interface FileChange {
  readonly path: string;
  readonly before: string;
  readonly after: string;
}

export interface FixedFinding {
  /** As it stood before any fix. */
  readonly finding: Finding;
  /** Undefined if the fix of another finding took it along. */
  readonly fix: Pick<Fix, "title" | "safety"> | undefined;
}

interface Outcome {
  readonly changes: FileChange[];
  readonly fixed: FixedFinding[];
  /** Each finding whose fix was left out, and the finding that it would have brought up. */
  readonly harmful: (readonly [Finding, Finding])[];
  readonly unsettled: string[];
  /** The findings whose fixes met an internal error. */
  readonly failed: Finding[];
}

/** The texts that the project is given, until it is restored. */
class Draft {
  readonly changes = new Map<string, FileChange>();
  private readonly undoSteps: (() => void)[] = [];

  constructor(private readonly project: EditableProject) {}

  write(texts: ReadonlyMap<string, string>): void {
    for (const [path, after] of texts) {
      const text = this.project.read(path) ?? "";
      if (text === after) continue;
      this.changes.set(path, { path, before: this.changes.get(path)?.before ?? text, after });
      this.undoSteps.push(this.project.substitute(path, after));
    }
  }

  restore(): void {
    for (const undo of this.undoSteps.reverse()) undo();
  }
}

/** Halves the choices until those are found that bring up a finding. The draft is left with the others applied. */
function applyHarmless(
  project: EditableProject,
  draft: Draft,
  choices: readonly Choice[],
  findAdded: () => Finding | undefined,
): { applied: Choice[]; harmful: Outcome["harmful"] } {
  const originals = [...editsOf(choices).keys()].map((path) => [path, project.read(path) ?? ""] as const);
  const write = (some: readonly Choice[]): void => {
    const edits = editsOf(some);
    draft.write(new Map(originals.map(([path, text]) => [path, applyEdits(text, edits.get(path) ?? [])])));
  };
  const applied: Choice[] = [];
  const harmful: Outcome["harmful"] = [];
  const attempt = (some: readonly Choice[]): void => {
    write([...applied, ...some]);
    const added = findAdded();
    const half = Math.ceil(some.length / 2);
    if (!added) applied.push(...some);
    else if (some.length > 1) for (const part of [some.slice(0, half), some.slice(half)]) attempt(part);
    else harmful.push(...some.map(({ finding }) => [finding, added] as const));
  };
  if (choices.length > 0) attempt(choices);
  write(applied);
  return { applied, harmful };
}

export function fixInRounds(project: EditableProject, request: RoundsRequest, allows: (fix: Fix) => boolean): Outcome {
  const draft = new Draft(project);
  const listed = request.findings(0);
  const fixes = new Map<string, Fix[]>();
  const harmful = new Map<string, readonly [Finding, Finding]>();
  let [open, applied]: [readonly Finding[], Choice[]] = [listed, []];
  try {
    for (let round = 0; round < MAX_ROUNDS && (round === 0 || applied.length > 0); round++) {
      const [before, watched] = [open, request.watched?.() ?? []];
      const findAdded = (): Finding | undefined =>
        surplus(request.findings(round + 1), before)[0] ?? surplus(request.watched?.() ?? [], watched)[0];
      const outcome = applyHarmless(project, draft, mergeFixes(open, allows), findAdded);
      ({ applied } = outcome);
      harmful.clear();
      for (const pair of outcome.harmful) harmful.set(keyOf(pair[0]), pair);
      for (const { finding, fix } of applied) fixes.set(keyOf(finding), [...(fixes.get(keyOf(finding)) ?? []), fix]);
      open = request.findings(round + 1);
    }
  } finally {
    draft.restore();
  }
  return {
    changes: [...draft.changes.values()].filter(({ before, after }) => before !== after),
    fixed: surplus(listed, open).map((finding) => ({ finding, fix: fixes.get(keyOf(finding))?.shift() })),
    harmful: [...harmful.values()],
    unsettled: [...editsOf(applied).keys()],
    failed: listed.filter(({ fixError }) => fixError !== undefined),
  };
}
