import type { NamedScope } from "../../analysis/frontends/language";
import { isHalfTyped } from "./half-typed";
import type { Located } from "./open-projects";
import type { ShownFinding, ShownReport } from "./shown-report";
import { moved, type Stretch, type TextChange } from "./text-change";

/** A text, and which of its functions could not be checked. */
export interface Snapshot {
  readonly text: string;
  readonly skipped: ReadonlySet<string>;
}

/** A spell of typing in one function. */
export class Typing {
  /** What has been typed since the cursor last jumped. */
  private typed: Stretch | undefined;
  private cursor = 0;
  /** Where the cursor jumped from, until a check tells whether that is another function. */
  private left: Stretch | undefined;

  constructor(private before: Snapshot) {}

  note(change: TextChange): void {
    const { typed } = this;
    const goesOn = typed !== undefined && change.start <= typed.end && typed.start <= change.end;
    if (typed && !goesOn) this.left ??= { start: this.cursor, end: this.cursor };
    this.left &&= moved(this.left, change);
    this.cursor = change.start + change.inserted.length;
    this.typed = goesOn
      ? { start: Math.min(typed.start, change.start), end: Math.max(moved(typed, change).end, this.cursor) }
      : { start: change.start, end: this.cursor };
  }

  /** A function that the user has left broken is no longer half typed: it is what the next one is compared with. */
  followCursor(scopes: readonly NamedScope[], lastChecked: Snapshot): void {
    if (this.left && innermost(scopes, this.left.start) !== innermost(scopes, this.cursor)) this.before = lastChecked;
    this.left = undefined;
  }

  isHalfDone(located: Located, text: string, scopes: readonly NamedScope[]): boolean {
    const { before, cursor, typed } = this;
    const scope = innermost(scopes, cursor);
    return typed !== undefined && isHalfTyped(located, { before: before.text, text, cursor, typed, scope });
  }

  /** The shown findings where the typing may have misled the check, and the fresh ones everywhere else. */
  merge(shown: ShownReport, fresh: ShownReport, scopes: readonly NamedScope[]): ShownFinding[] {
    const newlySkipped = fresh.skipped.filter(({ name }) => !this.before.skipped.has(name));
    const own = innermost(scopes, this.cursor);
    const unsettled = new Set(newlySkipped.map(({ span }) => innermost(scopes, span.start)));
    const isHeld = ({ span, trace }: ShownFinding): boolean => {
      const scope = innermost(scopes, span.start);
      // An open bracket or quote can leave code in no function at all.
      if (!scope || holds(scope, this.cursor) || unsettled.has(scope)) return true;
      return own !== undefined && trace.some((step) => step.span.path === span.path && holds(own, step.span.start));
    };
    const kept = shown.findings.filter(isHeld);
    const isKept = ({ rule, span }: ShownFinding): boolean =>
      kept.some((other) => other.rule === rule && other.span.start === span.start);
    return [...kept, ...fresh.findings.filter((finding) => !isHeld(finding) && !isKept(finding))].sort(
      (one, other) => one.span.start - other.span.start,
    );
  }
}

function holds({ start, end }: Stretch, offset: number): boolean {
  return start <= offset && offset <= end;
}

function innermost(scopes: readonly NamedScope[], offset: number): NamedScope | undefined {
  return scopes.filter((scope) => holds(scope, offset)).sort((one, other) => other.start - one.start)[0];
}
