/** Runs Python before and after its fixes against the fake bindings, and compares what happens. */
import { execFileSync } from "node:child_process";
import { checkSources, fixSources, type PlacedFinding } from "../../support/in-memory";

interface Run {
  readonly outcome: string;
  /** Every call but the releases and restores. */
  readonly steps: readonly string[];
  readonly faults: readonly string[];
  readonly leaks: readonly { readonly kind: string; readonly line: number }[];
  readonly states: readonly string[];
}

/** By arguments and failing call. */
export type Runs = Readonly<Record<string, Run>>;

export interface Verdict {
  readonly before: string;
  readonly after: string;
  /** What the fixes changed or broke. */
  readonly harms: readonly string[];
  /** How many acquiring lines lose a handle, and how many states are left changed, in some run. */
  readonly lostBefore: number;
  readonly lostAfter: number;
  readonly findings: readonly PlacedFinding[];
  /** The leak findings that no run bears out. */
  readonly unconfirmed: readonly PlacedFinding[];
}

export function observe(sources: readonly string[]): Runs[] {
  const options = { input: JSON.stringify(sources), encoding: "utf8", maxBuffer: 2 ** 30 } as const;
  return JSON.parse(execFileSync("python3", ["-B", "test/proof/python/observe.py"], options)) as Runs[];
}

/** An exit that only a failed release or restore causes is not the rules' business. */
function ordinary(runs: Runs): [string, Run][] {
  return Object.entries(runs).filter(([name]) => !name.includes("release"));
}

function lostIn(runs: Runs): Set<number | string> {
  // Nor is an exception from code out of sight, unless a handler expects it.
  const known = ordinary(runs).filter(([, { outcome }]) => !outcome.includes("compute failed"));
  return new Set(known.flatMap(([, { leaks, states }]) => [...leaks.map(({ line }) => line), ...states]));
}

export function harmsOf(before: Runs, after: Runs): string[] {
  const known = new Set(Object.values(before).flatMap(({ faults }) => faults));
  const added = Object.entries(after).flatMap(([name, { faults }]) =>
    faults.filter((fault) => !known.has(fault)).map((fault) => `${name}: ${fault}`),
  );
  const changed = ordinary(before).flatMap(([name, old]) => {
    const now = after[name];
    if (!now || now.outcome !== old.outcome || now.steps.join() !== old.steps.join())
      return `${name}: "${old.outcome}" became "${now?.outcome}", or the calls differ`;
    return now.leaks.length > old.leaks.length || now.states.some((state) => !old.states.includes(state))
      ? `${name}: more is lost`
      : [];
  });
  return [...added, ...changed];
}

const RULES = ["leak", "leak-on-error", "constructor-leak", "member-leak", "state-not-restored"];

export async function judge(sources: readonly string[], unsafe: boolean): Promise<Verdict[]> {
  const fixed: string[] = [];
  const findings: PlacedFinding[][] = [];
  for (const source of sources) {
    findings.push((await checkSources({ "case.py": source })).filter(({ severity }) => /error|warning/.test(severity)));
    const result = await fixSources({ "case.py": source }, { unsafe, rules: RULES }).catch((cause: unknown) => {
      throw new Error(`This could not be fixed:\n${source}`, { cause });
    });
    fixed.push(result["case.py"] ?? "");
  }
  const [olds, news] = [observe(sources), observe(fixed)];
  return sources.map((before, at) => {
    const [old = {}, now = {}, found = []] = [olds[at], news[at], findings[at]];
    const lost = lostIn(old);
    const isConfirmed = ({ rule, line }: PlacedFinding): boolean =>
      rule === "state-not-restored"
        ? [...lost].some((one) => typeof one === "string")
        : rule.includes("leak") && lost.has(line);
    return {
      before,
      after: fixed[at] ?? "",
      harms: harmsOf(old, now),
      lostBefore: lost.size,
      lostAfter: lostIn(now).size,
      findings: found,
      unconfirmed: found.filter((finding) => !isConfirmed(finding)),
    };
  });
}
