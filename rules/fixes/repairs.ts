/** The fixes for a function's leaks and unrestored states. They are planned together, so that they fit together. */
import type { Node } from "../../analysis/flow/graph";
import { perProject } from "../../analysis/project/per-project";
import { isPythonGraph } from "../../analysis/python/notes";
import type { ChangeFacts, FunctionFacts, ResourceFacts } from "../../analysis/walk/function-facts";
import type { Fix } from "../finding";
import { isLostOnError, verdictsOf, type Lost } from "../leaks";
import type { RuleContext } from "../rule";
import { withoutSuppressed } from "../suppressions";
import { Body } from "./body";
import { Course } from "./debts/course";
import { holdersOf } from "./debts/holder";
import { endsOthers } from "./debts/places";
import { memberAt, isRepetition } from "../../analysis/flow/search";
import { ResourceDebt } from "./debts/resource-debt";
import { StateDebt } from "./debts/state-debt";
import { requireNoHiddenOwner } from "./doubts";
import { exitsOf, isUsedAt, type Exit } from "./exits";
import { guardContainer } from "./guard/container-guard";
import { Deleters } from "./guard/deleters";
import { guards } from "./guard/guard";
import { repairInPython } from "./python/repair";
import { firstAccepted, refuse, unlessRefused } from "./refusal";
import { jumpToCleanup } from "./undo/jump";
import { nameAndRelease } from "./undo/name-result";
import { releaseLikeItsPartner, releaseOfSwap } from "./undo/swapped";
import { undoOnExits, type Claim } from "./undo/undo";

type Subject = ResourceFacts | ChangeFacts;

interface Candidate {
  readonly claim: Claim;
  readonly jump?: Fix;
  readonly guards: readonly Fix[];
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

/** In a function with labels, more returning checks than this are better served by a guard than by splitting each. */
const MAX_SPLIT_CHECKS = 1;

/** More exits than this are better served by one guard than by a release each. */
const MAX_REPEATED_RELEASES = 2;

const planFor = perProject((project, facts: FunctionFacts): ReadonlyMap<Subject, readonly Fix[]> => {
  const text = project.files.text.get(facts.graph.outline.span.path) ?? "";
  return new Planner({ project, facts, text }).plan();
});

/** The alternatives for one finding, best first. */
export function repairsFor(context: RuleContext, subject: Subject): readonly Fix[] {
  if (isPythonGraph(context.facts.graph)) return repairInPython({ ...context, graph: context.facts.graph }, subject);
  const plan = planFor(context.project, context.facts);
  // A check that evaluates its argument twice puts one call into the graph twice, and either may be the one reported.
  return plan.get(subject) ?? [...plan].find(([other]) => isSameCall(other, subject))?.[1] ?? [];
}

function callOf(subject: Subject): Node {
  return "acquired" in subject ? subject.acquired.node : subject.change.node;
}

function isSameCall(one: Subject, other: Subject): boolean {
  const symbolOf = (subject: Subject): string => ("acquired" in subject ? subject.acquired.symbol : "");
  return callOf(one).span.start === callOf(other).span.start && symbolOf(one) === symbolOf(other);
}

function isHidden({ kind }: Exit): boolean {
  return kind === "check" || kind === "exception";
}

/** Whether it matters if its release comes before or after that of another resource. */
function isOrderedAmongOthers(debt: ResourceDebt): boolean {
  const { body, acquired, fills } = debt.course;
  const isFoundation = acquired.kind.id === "stream" || endsOthers(acquired.kind);
  const others = body.facts.resources.flatMap(({ acquired: { node } }) => (fills.has(node) ? [] : node));
  return acquired.call.via === "subject" || isFoundation || isUsedAt(debt, others);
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
    const standalone: [Subject, Fix[]][] = [];
    const losses = (["unfinished", "always", "onError"] as const).flatMap((kind) => verdictsOf(context, kind));
    for (const lost of losses.sort(
      (one, other) => one.resource.acquired.node.index - other.resource.acquired.node.index,
    )) {
      const { resource, kind } = lost;
      if (candidates.has(resource) || this.isSuppressed(RULE_OF[kind], resource)) continue;
      const swap = releaseOfSwap(resource);
      if (swap) {
        const twin = kind === "always" && unlessRefused(() => releaseLikeItsPartner(body, resource, swap));
        if (twin) standalone.push([resource, [twin]]);
        continue;
      }
      const isUnnamed = kind === "always" && resource.acquired.symbol === "";
      const naming = isUnnamed && unlessRefused(() => nameAndRelease(body, resource.acquired, this.names));
      if (naming) standalone.push([resource, [naming]]);
      const candidate = naming ? undefined : unlessRefused(() => this.forLoss(lost));
      const { debt } = candidate?.claim ?? {};
      // Acquisitions that fill one variable share one fix.
      if (candidate && debt instanceof ResourceDebt)
        for (const sibling of debt.course.resources) candidates.set(sibling, candidate);
    }
    for (const change of body.facts.changes) {
      if (candidates.has(change) || this.isSuppressed("state-not-restored", change)) continue;
      const candidate = unlessRefused(() => this.forChange(change));
      const { debt } = candidate?.claim ?? {};
      if (candidate && debt instanceof StateDebt)
        for (const sibling of debt.siblings) candidates.set(sibling, candidate);
    }
    const joint = new Map([true, false].flatMap((isSafe) => this.join(isSafe)));
    const planned = [...candidates].map(([subject, candidate]): [Subject, Fix[]] => {
      const undo = joint.get(candidate) ?? this.withDependents(candidate);
      const fixes = candidate.prefers === "guard" ? [...candidate.guards, undo] : [undo, ...candidate.guards];
      return [subject, [candidate.jump, ...fixes].filter((fix) => fix !== undefined)];
    });
    return new Map([...standalone, ...planned]);
  }

  /** A silenced finding may be a false alarm, so no other finding's fix takes it along. */
  private isSuppressed(rule: string, subject: Subject): boolean {
    const { span } = callOf(subject);
    const finding = { rule, span, severity: "warning", symbol: "", message: "", trace: [], fixes: [] } as const;
    return withoutSuppressed(this.context.text, [finding]).length === 0;
  }

  private forLoss({ resource, kind }: Lost): Candidate {
    const { body } = this;
    return firstAccepted(holdersOf(body, resource.acquired), (holder) => {
      const isMember =
        memberAt(holder.container?.place ?? holder.place) !== undefined || holder.key.startsWith("this/");
      const debt = new ResourceDebt(
        new Course(body, resource, holder, kind === "unfinished" && isMember, kind !== "always"),
        kind === "always",
      );
      const all = exitsOf(body, debt);
      requireNoHiddenOwner(debt, all, kind === "always");
      const repeatsLoop =
        holder.isElement && all.filter((exit) => exit.kind !== "exception").length > MAX_REPEATED_RELEASES;
      const guarded =
        unlessRefused(() =>
          holder.isElement ? [guardContainer(debt, all, this.names)] : guards(debt, all, this.names, this.deleters),
        ) ?? [];
      const jump = unlessRefused(() => jumpToCleanup(body, debt, all));
      const hidden = all.filter(isHidden);
      // Where a failure ends the process, the missing release is all that is wrong.
      const sparesFailures = kind === "always" && !isLostOnError(body.project, body.facts, resource);
      const claim = { debt, exits: sparesFailures ? all.filter((exit) => !hidden.includes(exit)) : all };
      const isOrdered = isOrderedAmongOthers(debt);
      const undo = unlessRefused(() =>
        undoOnExits(body, [claim], {
          isExclusive: isOrdered,
          names: kind === "always" || jump ? this.names : undefined,
        }),
      );
      if (guarded.length === 0 && !undo && !jump) refuse("neither a guard nor a release fits");
      // Where other exits release it by hand, the one that forgets should do as they do.
      const isByHand =
        hidden.length === 0 &&
        (debt.course.endings.size > 1 || (kind === "always" && all.length <= MAX_REPEATED_RELEASES));
      const suitsLabels = body.hasLabels && hidden.length <= MAX_SPLIT_CHECKS;
      const prefersGuard =
        guarded.length > 0 && (!undo || (holder.isElement ? repeatsLoop : !(isByHand || suitsLabels)));
      return {
        claim,
        jump,
        guards: guarded,
        undo,
        prefers: prefersGuard ? "guard" : kind === "always" ? "alone" : "undo",
      };
    });
  }

  private forChange(change: ChangeFacts): Candidate {
    if (isRepetition(this.body.graph, change.change.node)) refuse("only a repeated call changes it");
    const debt = new StateDebt(this.body, change);
    // A return that the finding does not blame leaves the state in force on purpose.
    const isBlamed = ({ node, kind }: Exit): boolean =>
      kind === "exception" ||
      node.instruction.kind === "throw" ||
      debt.siblings
        .flatMap(({ exits }) => exits)
        .some(({ steps }) => steps.some((step) => step.node === node || (kind === "end" && step.kind === "ends")));
    const claim = { debt, exits: exitsOf(this.body, debt).filter(isBlamed) };
    return { claim, guards: [], undo: undoOnExits(this.body, [claim]), prefers: "undo" };
  }

  /** A range or a buffer can be released only once its mapping or registration has been, so its fix ends those too. */
  private withDependents({ claim, undo }: Candidate): Fix | undefined {
    const isOnIt = ({ debt, exits }: Claim): boolean =>
      debt !== claim.debt &&
      debt instanceof ResourceDebt &&
      debt.course.acquired.call.via === "subject" &&
      isUsedAt(claim.debt, [debt.node]) &&
      exits.some(({ node }) => claim.exits.some((exit) => exit.node === node));
    const dependents = [...new Set(this.candidates.values())].map((other) => other.claim).filter(isOnIt);
    if (!undo || dependents.length === 0) return undo;
    const fix = unlessRefused(() => undoOnExits(this.body, [claim, ...dependents], { names: this.names }));
    return fix && { ...fix, joint: { others: dependents.map(({ debt }) => debt.node.span), alone: () => undefined } };
  }

  /** The one fix of all that are undone on the way out and are equally safe. */
  private join(isSafe: boolean): [Candidate, Fix][] {
    const members = [...new Set(this.candidates.values())].filter(
      ({ prefers, undo, jump, claim }) => prefers === "undo" && !jump && undo && claim.debt.isSafe === isSafe,
    );
    const fixFor = (some: readonly Candidate[]): Fix | undefined =>
      unlessRefused(() =>
        undoOnExits(
          this.body,
          some.map(({ claim }) => claim),
          { names: this.names },
        ),
      );
    const joint = members.length > 0 ? fixFor(members) : undefined;
    return members.flatMap((member): [Candidate, Fix][] => {
      const others = members.flatMap((other) => (other === member ? [] : other.claim.debt.node.span));
      const alone = (): Fix | undefined => fixFor([member]);
      const fix = joint && others.length > 0 ? { ...joint, joint: { others, alone } } : (joint ?? alone());
      return fix ? [[member, fix]] : [];
    });
  }
}
