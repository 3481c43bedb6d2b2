/** The fixes for a function's leaks and unrestored states. They are planned together, so that they fit together. */
import {
  isLostOnError,
  perProject,
  verdictsOf,
  type ChangeFacts,
  type FunctionFacts,
  type Lost,
  type ResourceFacts,
  type RuleContext,
} from "../analysis/api/database";
import { isRepetition, memberAt, type Node } from "../analysis/api/ir";
import type { Span } from "../analysis/api/syntax";
import { Body } from "./cpp/body";
import { exitsOf, isUsedAt, type Exit } from "./cpp/exits";
import { guardContainer } from "./cpp/guard/container-guard";
import { Deleters } from "./cpp/guard/deleters";
import { guards } from "./cpp/guard/guard";
import { together, type Guard } from "./cpp/guard/together";
import { requireNoHiddenOwner } from "./cpp/hidden-owners";
import { holdersOf } from "./cpp/obligations/holder";
import { OwnershipRange } from "./cpp/obligations/ownership-range";
import { isFoundation } from "./cpp/obligations/places";
import { ResourceObligation } from "./cpp/obligations/resource-obligation";
import { StateObligation } from "./cpp/obligations/state-obligation";
import { jumpToCleanup } from "./cpp/undo/jump";
import { nameAndRelease } from "./cpp/undo/name-result";
import { releaseLikeItsPartner, releaseOfSwap } from "./cpp/undo/swapped";
import { undoOnExits, type Claim } from "./cpp/undo/undo";
import { isPlainer } from "./cpp/undo/plainer";
import { undoByGuard } from "./cpp/undo/undo-guard";
import type { Fix } from "./fix";
import { firstAccepted, refuse, unlessRefused } from "./refusal";

type Subject = ResourceFacts | ChangeFacts;

interface Candidate {
  readonly claim: Claim;
  readonly jump?: Fix;
  readonly guards: readonly Guard[];
  /** The fix that discharges this obligation alone. */
  readonly undo: Fix | undefined;
  /** Whether a guard that is dismissed can do the same. */
  readonly isGuardable: boolean;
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

/** Whether a comment in the text silences the rule's finding there. */
type SuppressionTest = (text: string, rule: string, span: Span) => boolean;

/** Gives the alternatives for one finding, best first. */
export function createRepairPlanner(
  isSuppressed: SuppressionTest,
): (context: RuleContext, subject: Subject) => readonly Fix[] {
  const planFor = perProject((project, facts: FunctionFacts): ReadonlyMap<Subject, readonly Fix[]> => {
    const text = project.files.text.get(facts.cfg.outline.span.path) ?? "";
    return new Planner({ project, facts, text }, isSuppressed).plan();
  });
  return (context, subject) => {
    const plan = planFor(context.project, context.facts);
    // A check that evaluates its argument twice puts one call into the graph twice, and either may be the one reported.
    return plan.get(subject) ?? [...plan].find(([other]) => isSameCall(other, subject))?.[1] ?? [];
  };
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
function isOrderedAmongOthers(obligation: ResourceObligation): boolean {
  const { body, acquired, fills } = obligation.ownership;
  const others = body.facts.resources.flatMap(({ acquired: { node } }) => (fills.has(node) ? [] : node));
  return isFoundation(acquired) || isUsedAt(obligation, others);
}

/** One fix for several candidates, as each of them offers it. */
function shareAmong(
  members: readonly Candidate[],
  fix: Fix | undefined,
  aloneFor: (member: Candidate) => Fix | undefined,
): [Candidate, Fix][] {
  return members.flatMap((member): [Candidate, Fix][] => {
    const others = members.flatMap((other) => (other === member ? [] : other.claim.obligation.node.span));
    const alone = (): Fix | undefined => aloneFor(member);
    const own = fix && others.length > 0 ? { ...fix, joint: { others, alone } } : (fix ?? alone());
    return own ? [[member, own]] : [];
  });
}

class Planner {
  private readonly body: Body;
  private readonly names;
  private readonly deleters: Deleters;
  private readonly candidates = new Map<Subject, Candidate>();

  constructor(
    private readonly context: RuleContext,
    private readonly suppressionTest: SuppressionTest,
  ) {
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
      const { obligation } = candidate?.claim ?? {};
      // Acquisitions that fill one variable share one fix.
      if (candidate && obligation instanceof ResourceObligation)
        for (const sibling of obligation.ownership.resources) candidates.set(sibling, candidate);
    }
    for (const change of body.facts.changes) {
      if (candidates.has(change) || this.isSuppressed("state-not-restored", change)) continue;
      const candidate = unlessRefused(() => this.forChange(change));
      const { obligation } = candidate?.claim ?? {};
      if (candidate && obligation instanceof StateObligation)
        for (const sibling of obligation.siblings) candidates.set(sibling, candidate);
    }
    const bySafety = (join: (isSafe: boolean) => [Candidate, Fix][]): Map<Candidate, Fix> =>
      new Map([true, false].flatMap(join));
    const undos = bySafety((isSafe) => this.joinUndos(isSafe));
    const undoGuards = bySafety((isSafe) => this.joinUndoGuards(isSafe));
    const firstGuards = bySafety((isSafe) => this.joinGuards(isSafe));
    const planned = [...candidates].map(([subject, candidate]): [Subject, Fix[]] => {
      const { claim, jump, isGuardable } = candidate;
      const undo = undos.get(candidate) ?? this.withDependents(candidate);
      const undoGuard = jump && isGuardable ? this.undoGuardFor([claim]) : undoGuards.get(candidate);
      const isGuardFirst = undo && undoGuard && isPlainer(undoGuard, undo);
      const [first, ...others] = candidate.guards;
      const guarded = [firstGuards.get(candidate) ?? first, ...others];
      const undone = isGuardFirst ? [undoGuard, undo] : [undo, undoGuard];
      const fixes = candidate.prefers === "guard" ? [...guarded, undo] : [...undone, ...guarded];
      return [subject, [jump, ...fixes].filter((fix) => fix !== undefined)];
    });
    return new Map([...standalone, ...planned]);
  }

  /** A silenced finding may be a false alarm, so no other finding's fix takes it along. */
  private isSuppressed(rule: string, subject: Subject): boolean {
    return this.suppressionTest(this.context.text, rule, callOf(subject).span);
  }

  private forLoss({ resource, kind }: Lost): Candidate {
    const { body } = this;
    return firstAccepted(holdersOf(body, resource.acquired), (holder) => {
      const isMember =
        memberAt(holder.container?.place ?? holder.place) !== undefined || holder.key.startsWith("this/");
      const obligation = new ResourceObligation(
        new OwnershipRange(body, resource, holder, kind === "unfinished" && isMember, kind !== "always"),
        kind === "always",
      );
      const all = exitsOf(body, obligation);
      requireNoHiddenOwner(obligation, all, kind === "always");
      const repeatsLoop =
        holder.isElement && all.filter((exit) => exit.kind !== "exception").length > MAX_REPEATED_RELEASES;
      const guarded =
        unlessRefused(() =>
          holder.isElement
            ? [guardContainer(obligation, all, this.names)]
            : guards(obligation, all, this.names, this.deleters),
        ) ?? [];
      const jump = unlessRefused(() => jumpToCleanup(body, obligation, all));
      const hidden = all.filter(isHidden);
      // Where a failure ends the process, the missing release is all that is wrong.
      const sparesFailures = kind === "always" && !isLostOnError(body.project, body.facts, resource);
      const plain = { obligation, exits: all.filter((exit) => !hidden.includes(exit)) };
      const claim = sparesFailures ? plain : { obligation, exits: all };
      const isOrdered = isOrderedAmongOthers(obligation);
      const options = { isExclusive: isOrdered, names: kind === "always" || jump ? this.names : undefined };
      const undoFor = (one: Claim): Fix | undefined => unlessRefused(() => undoOnExits(body, [one], options));
      // Verification completes the plain release with a handler, which can be placed only once that release stands.
      const undo =
        undoFor(claim) ?? (kind === "always" && claim !== plain && guarded.length === 0 ? undoFor(plain) : undefined);
      const isGuardable =
        kind !== "always" && guarded.length === 0 && this.undoGuardFor([claim], body.newNames()) !== undefined;
      if (guarded.length === 0 && !undo && !jump && !isGuardable) refuse("neither a guard nor a release fits");
      // One exit that forgets needs one line. Where other exits release it by hand, it should do as they do.
      const isByHand =
        hidden.length === 0 &&
        (all.length === 1 ||
          obligation.ownership.endings.size > 1 ||
          (kind === "always" && all.length <= MAX_REPEATED_RELEASES));
      const suitsLabels = body.hasLabels && hidden.length <= MAX_SPLIT_CHECKS;
      const isOneStep = guarded[0]?.isByAddress === true && new Set(all.map(({ statement }) => statement)).size === 1;
      const prefersGuard =
        guarded.length > 0 && (!undo || (holder.isElement ? repeatsLoop : !(isByHand || suitsLabels || isOneStep)));
      return {
        claim,
        jump,
        guards: guarded,
        undo,
        isGuardable,
        prefers: prefersGuard ? "guard" : kind === "always" ? "alone" : "undo",
      };
    });
  }

  private forChange(change: ChangeFacts): Candidate {
    if (isRepetition(this.body.cfg, change.change.node)) refuse("only a repeated call changes it");
    const obligation = new StateObligation(this.body, change);
    // A return that the finding does not blame leaves the state in force on purpose.
    const isBlamed = ({ node, kind }: Exit): boolean =>
      kind === "exception" ||
      node.instruction.kind === "throw" ||
      obligation.siblings
        .flatMap(({ exits }) => exits)
        .some(({ steps }) => steps.some((step) => step.node === node || (kind === "end" && step.kind === "ends")));
    const claim = { obligation, exits: exitsOf(this.body, obligation).filter(isBlamed) };
    const undo = unlessRefused(() => undoOnExits(this.body, [claim]));
    const isGuardable = this.undoGuardFor([claim], this.body.newNames()) !== undefined;
    const jump = unlessRefused(() => jumpToCleanup(this.body, obligation, claim.exits));
    return undo || isGuardable || jump
      ? { claim, jump, guards: [], undo, isGuardable, prefers: "undo" }
      : refuse("neither a guard nor a handler fits");
  }

  private undoGuardFor(claims: readonly Claim[], names = this.names): Fix | undefined {
    return unlessRefused(() => undoByGuard(this.body, claims, names));
  }

  /** A range or a buffer can be released only once its mapping or registration has been, so its fix ends those too. */
  private withDependents({ claim, undo }: Candidate): Fix | undefined {
    const isOnIt = ({ obligation, exits }: Claim): boolean =>
      obligation !== claim.obligation &&
      obligation instanceof ResourceObligation &&
      obligation.ownership.acquired.call.via === "subject" &&
      isUsedAt(claim.obligation, [obligation.node]) &&
      exits.some(({ node }) => claim.exits.some((exit) => exit.node === node));
    const dependents = [...new Set(this.candidates.values())].map((other) => other.claim).filter(isOnIt);
    if (!undo || dependents.length === 0) return undo;
    const fix = unlessRefused(() => undoOnExits(this.body, [claim, ...dependents], { names: this.names }));
    return (
      fix && {
        ...fix,
        joint: { others: dependents.map(({ obligation }) => obligation.node.span), alone: () => undefined },
      }
    );
  }

  private membersOf(isSafe: boolean, test: (candidate: Candidate) => boolean): Candidate[] {
    return [...new Set(this.candidates.values())].filter(
      (candidate) => !candidate.jump && candidate.claim.obligation.isSafe === isSafe && test(candidate),
    );
  }

  /** The one fix of all that are undone on the way out and are equally safe. */
  private joinUndos(isSafe: boolean): [Candidate, Fix][] {
    const members = this.membersOf(isSafe, ({ prefers, undo }) => prefers === "undo" && undo !== undefined);
    const fixFor = (some: readonly Candidate[]): Fix | undefined =>
      unlessRefused(() =>
        undoOnExits(
          this.body,
          some.map(({ claim }) => claim),
          { names: this.names },
        ),
      );
    return shareAmong(members, members.length > 0 ? fixFor(members) : undefined, (member) => fixFor([member]));
  }

  private joinUndoGuards(isSafe: boolean): [Candidate, Fix][] {
    const members = this.membersOf(isSafe, ({ isGuardable }) => isGuardable);
    const joint = members.length > 0 ? this.undoGuardFor(members.map(({ claim }) => claim)) : undefined;
    return shareAmong(members, joint, ({ claim }) => this.undoGuardFor([claim]));
  }

  private joinGuards(isSafe: boolean): [Candidate, Fix][] {
    const safety = isSafe ? "safe" : "unsafe";
    const members = this.membersOf(
      isSafe,
      ({ prefers, guards: [first] }) => prefers === "guard" && first?.safety === safety,
    );
    const joint =
      members.length > 1
        ? together(
            members.flatMap(({ guards: [first] }) => first ?? []),
            safety,
          )
        : undefined;
    return shareAmong(members, joint, ({ guards: [first] }) => first);
  }
}
