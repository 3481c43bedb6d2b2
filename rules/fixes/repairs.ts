/** The fixes for a function's leaks and unrestored states. They are planned together, so that they fit together. */
import type { ChangeFacts, FunctionFacts, ResourceFacts } from "../../analysis/walk/function-facts";
import type { Fix } from "../finding";
import { verdictsOf, type Lost } from "../leaks";
import type { RuleContext } from "../rule";
import { withoutSuppressed } from "../suppressions";
import { Body } from "./body";
import { Course, isRepetition } from "./debts/course";
import { holdersOf } from "./debts/holder";
import { memberAt } from "./debts/places";
import { ResourceDebt } from "./debts/resource-debt";
import { StateDebt } from "./debts/state-debt";
import { exitsOf, type Exit } from "./exits";
import { Deleters } from "./guard/deleters";
import { guard } from "./guard/guard";
import { firstAccepted, refuse, unlessRefused } from "./refusal";
import { undoOnExits, type Claim } from "./undo/undo";

type Subject = ResourceFacts | ChangeFacts;

interface Candidate {
  readonly claim: Claim;
  readonly guard: Fix | undefined;
  /** The fix that pays this debt alone. */
  readonly undo: Fix | undefined;
  /** `alone`: the missing release, which no other finding's fix should add along with its own. */
  readonly prefers: "guard" | "undo" | "alone";
}

const RULE_OF: Readonly<Record<Lost["kind"], string>> = {
  unfinished: "constructor-leak",
  always: "leak",
  onError: "leak-on-error",
};

const plans = new WeakMap<FunctionFacts, ReadonlyMap<Subject, readonly Fix[]>>();

/** The alternatives for one finding, best first. */
export function repairsFor(context: RuleContext, subject: Subject): readonly Fix[] {
  const plan = plans.get(context.facts) ?? new Planner(context).plan();
  plans.set(context.facts, plan);
  return plan.get(subject) ?? [];
}

function isHidden({ kind }: Exit): boolean {
  return kind === "check" || kind === "exception";
}

class Planner {
  private readonly body: Body;
  private readonly names;
  private readonly deleters: Deleters;
  private readonly candidates = new Map<Subject, Candidate>();

  constructor(private readonly context: RuleContext) {
    this.body = new Body(context);
    this.names = this.body.newNames();
    this.deleters = new Deleters(this.body, this.names);
  }

  plan(): Map<Subject, Fix[]> {
    const { context, body, candidates } = this;
    const losses = (["unfinished", "always", "onError"] as const).flatMap((kind) => verdictsOf(context, kind));
    for (const lost of losses.sort(
      (one, other) => one.resource.acquired.node.index - other.resource.acquired.node.index,
    )) {
      const { resource, kind } = lost;
      if (candidates.has(resource) || this.isSuppressed(RULE_OF[kind], resource)) continue;
      const candidate = unlessRefused(() => this.forLoss(lost));
      const { debt } = candidate?.claim ?? {};
      // Acquisitions that fill one variable share one fix.
      if (candidate && debt instanceof ResourceDebt)
        for (const sibling of debt.course.resources) candidates.set(sibling, candidate);
    }
    for (const change of body.facts.changes) {
      const candidate = this.isSuppressed("state-not-restored", change)
        ? undefined
        : unlessRefused(() => this.forChange(change));
      if (candidate) candidates.set(change, candidate);
    }
    const joint = new Map([true, false].flatMap((isSafe) => this.join(isSafe)));
    return new Map(
      [...candidates].map(([subject, candidate]) => {
        const undo = joint.get(candidate) ?? candidate.undo;
        const fixes = candidate.prefers === "guard" ? [candidate.guard, undo] : [undo, candidate.guard];
        return [subject, fixes.filter((fix) => fix !== undefined)];
      }),
    );
  }

  /** A silenced finding may be a false alarm, so no other finding's fix takes it along. */
  private isSuppressed(rule: string, subject: Subject): boolean {
    const { span } = "acquired" in subject ? subject.acquired.node : subject.change.node;
    const finding = { rule, span, severity: "warning", symbol: "", message: "", trace: [], fixes: [] } as const;
    return withoutSuppressed(this.context.text, [finding]).length === 0;
  }

  private forLoss({ resource, kind }: Lost): Candidate {
    const { body } = this;
    if (isRepetition(body, resource)) refuse("only a repeated call acquires it");
    const holders = holdersOf(body, resource.acquired, body.movesAround(resource.acquired.node));
    return firstAccepted(holders, (holder) => {
      const isMember =
        memberAt(holder.container?.place ?? holder.place) !== undefined || holder.key.startsWith("this/");
      const debt = new ResourceDebt(
        new Course(body, resource, holder, kind === "unfinished" && isMember),
        kind === "always",
      );
      const all = exitsOf(body, debt);
      const guarded = unlessRefused(() => guard(debt, all, this.names, this.deleters));
      // The exits that only a failure takes are left to the next round, where they are planned with their like.
      const exits = kind === "always" ? all.filter((exit) => !isHidden(exit)) : all;
      const claim = { debt, exits };
      const isOrdered = resource.acquired.kind.representation !== "memory" || resource.acquired.call.via === "subject";
      const undo = unlessRefused(() => undoOnExits(body, [claim], isOrdered));
      if (!guarded && !undo) refuse("neither a guard nor a release fits");
      const isByHand = !all.some(isHidden) && (kind === "always" || this.cleansUpByHand(debt));
      const prefersGuard = guarded !== undefined && (!undo || !(isByHand || body.hasLabels));
      return { claim, guard: guarded, undo, prefers: prefersGuard ? "guard" : kind === "always" ? "alone" : "undo" };
    });
  }

  /** Other exits release it, so the one that forgets should do as they do. */
  private cleansUpByHand({ course }: ResourceDebt): boolean {
    return course.endings.size > 1;
  }

  private forChange(change: ChangeFacts): Candidate {
    const debt = new StateDebt(this.body, change);
    // A return that the finding does not blame leaves the state in force on purpose.
    const isBlamed = ({ node, kind }: Exit): boolean =>
      kind === "exception" ||
      node.instruction.kind === "throw" ||
      change.exits.some(({ steps }) =>
        steps.some((step) => step.node === node || (kind === "end" && step.kind === "ends")),
      );
    const claim = { debt, exits: exitsOf(this.body, debt).filter(isBlamed) };
    return { claim, guard: undefined, undo: undoOnExits(this.body, [claim], true), prefers: "undo" };
  }

  /** The one fix of all that are undone on the way out and are equally safe. */
  private join(isSafe: boolean): [Candidate, Fix][] {
    const members = [...new Set(this.candidates.values())].filter(
      ({ prefers, undo, claim }) => prefers === "undo" && undo && claim.debt.isSafe === isSafe,
    );
    const fix =
      members.length > 1
        ? unlessRefused(() =>
            undoOnExits(
              this.body,
              members.map(({ claim }) => claim),
              true,
            ),
          )
        : undefined;
    return fix ? members.map((member) => [member, fix]) : [];
  }
}
