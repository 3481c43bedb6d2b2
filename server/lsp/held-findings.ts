import type { FileResult } from "../file-result";
import { filePathOf } from "../files/paths";
import type { Located } from "./open-projects";
import type { EditorSettings } from "./settings";
import { afterChange, shownOf, type ShownReport, type ShownResult } from "./shown-report";
import { changeBetween, isTyped } from "./text-change";
import { Typing, type Snapshot } from "./typing";

interface Shown {
  readonly path: string;
  /** The document's present text, to which the report's spans have been moved. */
  text: string;
  report: ShownReport;
  lastChecked: Snapshot;
  typing?: Typing;
  /** Set until the typing pauses. */
  timer?: NodeJS.Timeout;
  awaitsSave?: boolean;
}

/**
 * Half-typed code has faults that nobody meant, and hides those that it had. So the function that is being typed in
 * keeps its findings until it is whole and the typing pauses. Each key is checked all the same, for the other functions.
 */
export class HeldFindings {
  private readonly shown = new Map<string, Shown>();

  constructor(
    private readonly settings: EditorSettings,
    private readonly onPause: (uri: string) => void,
  ) {}

  /** An untitled document is never saved. */
  isCheckedOnSave(uri: string): boolean {
    return this.settings.values.run === "onSave" && filePathOf(uri) !== undefined;
  }

  edited(uri: string, text: string): void {
    const shown = this.shown.get(uri);
    if (!shown || shown.text === text) return;
    const change = changeBetween(shown.text, text);
    shown.text = text;
    shown.report = afterChange(shown.report, shown.path, change);
    shown.awaitsSave = this.isCheckedOnSave(uri) && text !== shown.lastChecked.text;
    clearTimeout(shown.timer);
    shown.timer = undefined;
    if (this.isCheckedOnSave(uri)) return;
    if (isTyped(change)) {
      shown.typing ??= new Typing(shown.lastChecked);
      shown.timer = setTimeout(() => {
        shown.timer = undefined;
        this.onPause(uri);
      }, this.settings.values.typingPause);
    }
    shown.typing?.note(change);
  }

  /** The document's next check is shown as it is. */
  release(uri: string): void {
    clearTimeout(this.shown.get(uri)?.timer);
    this.shown.delete(uri);
  }

  releaseAll(): void {
    for (const uri of [...this.shown.keys()]) this.release(uri);
  }

  /** For work in the queue. */
  toShow(uri: string, located: Located, check: () => FileResult): ShownResult {
    const shown = this.shown.get(uri);
    if (shown?.awaitsSave) return { ...shown.report, awaits: "a save" };
    const result = check();
    if ("problem" in result) {
      this.release(uri);
      return result;
    }
    const { workspace, path } = located;
    const [fresh, text] = [shownOf(result), workspace.read(path) ?? ""];
    const now: Snapshot = { text, skipped: new Set(fresh.skipped.map(({ name }) => name)) };
    if (shown?.typing) {
      const { typing, timer } = shown;
      const scopes = workspace.parsedScopes(path);
      typing.followCursor(scopes, shown.lastChecked);
      if (timer || typing.isHalfDone(located, text, scopes)) {
        shown.report = { ...shown.report, findings: typing.merge(shown.report, fresh, scopes) };
        shown.lastChecked = now;
        return timer ? shown.report : { ...shown.report, awaits: "the rest of the statement" };
      }
    }
    this.shown.set(uri, { path, text, report: fresh, lastChecked: now });
    return fresh;
  }
}
