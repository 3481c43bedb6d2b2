/** Applies fixes round after round, and keeps only those that together bring up no finding. */
import { applyEdits, offsetAfter } from "../../fixes/edit/apply-edits";
import type { Fix } from "../../fixes/fix";
import type { Finding } from "../../rules/finding";
import { editsOf, mergeFixes, type Choice, type Chooser } from "./merge";
import { keyOf, surplus } from "./tally";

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
  /** Where in `after` each edit of `--fix` starts. */
  readonly marks?: readonly Mark[];
}

export interface Mark extends Pick<Finding, "rule">, Pick<Fix, "safety"> {
  readonly offset: number;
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
  findAdded: (tried: readonly Choice[]) => Finding | undefined,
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
    const added = findAdded([...applied, ...some]);
    const half = Math.ceil(some.length / 2);
    if (!added) applied.push(...some);
    else if (some.length > 1) for (const part of [some.slice(0, half), some.slice(half)]) attempt(part);
    else harmful.push(...some.map(({ finding }) => [finding, added] as const));
  };
  if (choices.length > 0) attempt(choices);
  write(applied);
  return { applied, harmful };
}

/** Marks the edits of a round, and moves the marks of earlier rounds along with the text. */
function addMarks(marks: Map<string, Mark[]>, applied: readonly Choice[]): void {
  for (const [path, edits] of editsOf(applied)) {
    const added = applied.flatMap(({ finding: { rule }, fix: { safety, edits: own } }) =>
      own.filter((edit) => edit.path === path).map(({ start }) => ({ rule, safety, offset: start })),
    );
    const moved = (mark: Mark): Mark => {
      const around = edits.find(({ start, end }) => start < mark.offset && mark.offset < end);
      const offset = around?.start ?? mark.offset;
      return {
        ...mark,
        offset: offsetAfter(
          edits.filter(({ start }) => start < offset),
          offset,
        ),
      };
    };
    marks.set(path, [...(marks.get(path) ?? []), ...added].map(moved));
  }
}

/** Each round leaves fewer findings than it met, so the rounds end. */
export function fixInRounds(project: EditableProject, request: RoundsRequest, choose: Chooser): Outcome {
  const draft = new Draft(project);
  const listed = request.findings(0);
  const fixes = new Map<string, Fix[]>();
  const marks = new Map<string, Mark[]>();
  let [open, applied, harmful]: [readonly Finding[], Choice[], Outcome["harmful"]] = [listed, [], []];
  try {
    for (let round = 0; round === 0 || applied.length > 0; round++) {
      const [before, watched] = [open, request.watched?.() ?? []];
      const findAdded = (tried: readonly Choice[]): Finding | undefined => {
        const expected = before.filter((finding) => !tried.some((choice) => choice.finding === finding));
        return surplus(request.findings(round + 1), expected)[0] ?? surplus(request.watched?.() ?? [], watched)[0];
      };
      ({ applied, harmful } = applyHarmless(project, draft, mergeFixes(open, choose), findAdded));
      for (const { finding, fix } of applied) fixes.set(keyOf(finding), [...(fixes.get(keyOf(finding)) ?? []), fix]);
      addMarks(marks, applied);
      open = request.findings(round + 1);
    }
  } finally {
    draft.restore();
  }
  return {
    changes: [...draft.changes.values()]
      .filter(({ before, after }) => before !== after)
      .map((change) => ({ ...change, marks: marks.get(change.path) })),
    fixed: surplus(listed, open).map((finding) => ({ finding, fix: fixes.get(keyOf(finding))?.shift() })),
    harmful,
    failed: listed.filter(({ fixError }) => fixError !== undefined),
  };
}
