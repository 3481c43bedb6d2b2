import type { FileContext, FunctionContext, SkippedFunction } from "../../analysis/api/database";
import type { Node } from "../../analysis/api/ir";
import { Interrupted, Unreadable, type FunctionOutline } from "../../analysis/api/syntax";
import { whyIncomplete } from "../coverage/skipped-function/rule";
import type { Finding } from "../finding";
import type { Check, Rule } from "../rule";
import { toFinding } from "./reported";

/** What was found in one part of a file, and what kept it from being checked in full. */
export class PartReport {
  readonly findings: Finding[] = [];
  readonly unknownChecks: Node[] = [];
  skipped: SkippedFunction | undefined;
  isAnalysed = false;

  constructor(
    readonly file: FileContext,
    private readonly subject: Pick<FunctionOutline, "name" | "nameSpan">,
  ) {}

  /** Runs the executor on the function and its lambdas. */
  analyse(outline: FunctionOutline): FunctionContext[] {
    const all = this.attempt(() => this.file.project.analyse(outline)) ?? [];
    for (const facts of all) {
      this.unknownChecks.push(...facts.unknownChecks);
      this.skip(whyIncomplete(facts));
    }
    return all.map((facts) => ({ ...this.file, facts, cfg: facts.cfg }));
  }

  check<Context>(rule: Rule, check: Check<Context>, contexts: readonly Context[]): void {
    for (const context of contexts)
      this.attempt(() => {
        for (const report of check(context)) this.findings.push(toFinding(this.file, rule, report));
      });
  }

  /** Undefined if the work throws, which becomes the reason why the part is not fully checked. */
  attempt<Result>(work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      const cause = error instanceof Error ? error.message : String(error);
      this.skip(error instanceof Unreadable ? cause : `of an internal error: ${cause}`);
      return undefined;
    }
  }

  skip(reason: string | undefined): this {
    if (reason !== undefined) this.skipped ??= { name: this.subject.name, span: this.subject.nameSpan, reason };
    return this;
  }
}
