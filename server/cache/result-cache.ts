import { digestOf } from "../../analysis/base/digest";
import { describeError } from "../errors";
import { detach, failsRun, type CheckedFile, type FileResult, type WithFixes } from "../file-result";
import type { FileState, ProjectFiles } from "../files/project-files";
import type { Notice } from "../notice";
import type { Policy } from "../policy";
import { askAgain, type Answerer, type Answers, type Observations } from "./answers";
import { changedLookups, readFileStates, type FileStates } from "./file-states";
import { CacheFolder } from "./folder";
import type { CacheLocation } from "./location";
import { hashLookup, mayHoldAny } from "./lookup-set";
import { packedIn, type CachedSummaries, type CachedSummary, type PackedSummaries } from "./summaries";

/** A file's result, with all that it rests on. The observations are those that no earlier result has told. */
export interface RecordedResult extends Observations {
  readonly result: FileResult;
  /** From `encodeLookups`. */
  readonly lookups: string;
  /** Those that were made since the result before. */
  readonly summaries: CachedSummaries;
}

interface Entry {
  readonly result: CheckedFile;
  readonly lookups: string;
}

/** Results, with the files and the answers under which they all hold. */
interface Snapshot {
  readonly states: FileStates;
  readonly answers: Answers;
  readonly entries: Map<string, Entry>;
  readonly summaries: Map<string, CachedSummary>;
}

interface StoredSnapshot {
  readonly states: [string, FileState][];
  readonly answers: [string, string][];
  readonly entries: [string, Entry][];
  readonly summaries: [string, CachedSummary][];
}

/**
 * A project has a snapshot for scans of the disk, one for scans with text that is not saved, and one for the files that
 * were opened in an editor. With a single one, typing would push out the results that the command needs.
 */
export type Slot = "saved" | "unsaved" | "opened";

/** The results of one project under one policy. Without a location, they last only as long as this object. */
export class ResultCache {
  private snapshot: Snapshot;
  /** As the files are now. The snapshot has them once it has caught up. */
  private current: FileStates;
  /** The lookups that differ between the two. */
  private changed: ReadonlySet<string>;
  private isChanged = false;
  /** A file was saved under a check, so it is not known which text later results are for. */
  private isOvertaken = false;

  /** It starts from the slot that is nearest to the files as they are, and has no results until `catchUp`. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly policy: Policy,
    private readonly location: CacheLocation | undefined,
    slots: readonly Slot[],
  ) {
    const stored = slots.flatMap((slot) => this.load(slot) ?? []);
    const current = (this.current = readFileStates(
      files,
      stored.map(({ states }) => states),
    ));
    const [nearest] = stored
      .map((snapshot) => ({ snapshot, changed: changedLookups(snapshot.states, current) }))
      .sort((one, other) => one.changed.size - other.changed.size);
    const empty: Snapshot = { states: current, answers: new Map(), entries: new Map(), summaries: new Map() };
    this.snapshot = nearest?.snapshot ?? empty;
    this.changed = nearest?.changed ?? new Set();
  }

  /** They hold the name index, which a check then need not build. */
  get states(): ReadonlyMap<string, FileState> {
    return this.current;
  }

  /** There are none while it has changes to catch up with. */
  get summaries(): PackedSummaries {
    return this.changed.size > 0 ? [] : packedIn(this.snapshot.summaries);
  }

  /** For after a change to the files, overlays included. There are no results until `catchUp`. */
  readFilesAgain(): void {
    this.current = readFileStates(this.files, [this.current]);
    this.changed = changedLookups(this.snapshot.states, this.current);
  }

  /** Whether `catchUp` has a use for an answerer. */
  hasQuestions(): boolean {
    return this.snapshot.answers.size > 0 && this.changed.size > 0;
  }

  /** Drops the results that the changes concern. Without an answerer, any answer may have changed. */
  catchUp(answerer?: Answerer): void {
    const { changed } = this;
    const { answers, entries, summaries } = this.snapshot;
    const isEmpty = (): boolean => entries.size + summaries.size === 0;
    this.isOvertaken = false;
    if (changed.size > 0) {
      this.drop(changed);
      if (answerer && !isEmpty()) {
        this.drop(askAgain(answers, changed, answerer));
        this.observe(answerer.takeObservations());
      }
      if (this.isOvertaken || (!answerer && answers.size > 0)) for (const held of [entries, summaries]) held.clear();
      if (isEmpty()) answers.clear();
      for (const [key, summary] of summaries)
        if (summary.paths.some((path) => changed.has(path))) summaries.set(key, { ...summary, packed: undefined });
      this.isChanged = true;
    }
    this.snapshot = { ...this.snapshot, states: this.current };
    this.changed = new Set();
  }

  get(path: string, withFixes: WithFixes): CheckedFile | undefined {
    const { states, entries } = this.snapshot;
    if (states !== this.current) return undefined;
    const resultWith = (planned: WithFixes): CheckedFile | undefined => entries.get(entryKey(path, planned))?.result;
    const any = resultWith(false) ?? resultWith("failing") ?? resultWith(true);
    if (!any) return undefined;
    return plannedIn(any, withFixes) === false ? detach(any, false) : resultWith(withFixes);
  }

  add(path: string, withFixes: WithFixes, recorded: RecordedResult): void {
    const { result, lookups } = recorded;
    this.observe(recorded);
    if (this.isOvertaken) return;
    for (const [key, summary] of recorded.summaries) this.snapshot.summaries.set(key, summary);
    if ("problem" in result) return;
    this.snapshot.entries.set(entryKey(path, plannedIn(result, withFixes)), { result, lookups });
    this.isChanged = true;
  }

  /** Gives the reason if it cannot. */
  save(slot: Slot): Notice | undefined {
    const { location, snapshot } = this;
    if (!location || !this.isChanged) return undefined;
    this.isChanged = false;
    try {
      new CacheFolder(location.folder).write(this.keyOf(slot), { ...snapshot });
      return undefined;
    } catch (error) {
      return { path: location.folder, reason: `results are not cached: ${describeError(error)}` };
    }
  }

  private observe({ digests, answers }: Observations): void {
    for (const [path, digest] of digests) {
      if (!this.current.has(path)) this.current.set(path, { digest });
      this.isOvertaken ||= this.current.get(path)?.digest !== digest;
    }
    if (!this.isOvertaken) for (const [lookup, answer] of answers) this.snapshot.answers.set(lookup, answer);
  }

  /** A summary that is dropped is a changed lookup in turn. */
  private drop(changed: ReadonlySet<string>): void {
    const { entries, summaries } = this.snapshot;
    const hashes = new Set([...changed].map(hashLookup));
    for (let count = 0; count < hashes.size;) {
      count = hashes.size;
      for (const [key, { lookups }] of summaries) {
        if (!mayHoldAny(lookups, hashes)) continue;
        summaries.delete(key);
        hashes.add(hashLookup(key));
      }
    }
    for (const [key, { lookups }] of entries) if (mayHoldAny(lookups, hashes)) entries.delete(key);
  }

  private load(slot: Slot): Snapshot | undefined {
    const folder = this.location && new CacheFolder(this.location.folder);
    const stored = folder?.read(this.keyOf(slot)) as StoredSnapshot | undefined;
    if (!stored) return undefined;
    const { states, answers, entries, summaries } = stored;
    return {
      states: new Map(states),
      answers: new Map(answers),
      entries: new Map(entries),
      summaries: new Map(summaries),
    };
  }

  private keyOf(slot: Slot): string {
    return digestOf(JSON.stringify([this.location?.build, this.policy.data, slot]));
  }
}

/** Most files have no finding whose fixes are wanted, and then one result serves every report and the editor. */
function plannedIn({ findings }: CheckedFile, withFixes: WithFixes): WithFixes {
  return findings.some((finding) => withFixes !== "failing" || failsRun(finding)) && withFixes;
}

function entryKey(path: string, withFixes: WithFixes): string {
  return `${withFixes} ${path}`;
}
