import { setImmediate } from "node:timers/promises";
import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver";
import { Interrupted } from "../../analysis/base/interrupted";

interface Task {
  readonly uri: string;
  readonly rank: number;
  /** It settles its promise, unless it throws `Interrupted`. */
  readonly attempt: () => void;
}

/** What is quick goes before what may be long. Of two requests of a kind the newer goes first; other work keeps its order. */
const TURNS = ["hover or fix", "diagnostics", "code actions", "first check", "background"] as const;
export type Turn = (typeof TURNS)[number];

/** How the queue hears of the editor, and is watched. */
export interface QueueHost {
  /** Whether the editor has sent something that has not been received. It is asked very often. */
  readonly hasMail: () => boolean;
  /** It grows with each message that is handled. */
  readonly handledCount: () => number;
  readonly announce: (workingOn: string | undefined) => void;
}

/**
 * Runs all work that needs the analysis. Any message from the editor interrupts it. The work then starts again, with
 * the files as they are by then, and finds cached what it had finished.
 */
export class AnalysisQueue {
  private readonly tasks: Task[] = [];
  private isDraining = false;
  private isWorking = false;

  constructor(private readonly host: QueueHost) {}

  readonly mustYield = (): boolean => this.isWorking && this.host.hasMail();

  /** For a request, which someone is waiting for. */
  answer<Result>(uri: string, token: CancellationToken, turn: Turn, work: () => Result): Promise<Result> {
    return this.enqueue(uri, turn, () => {
      if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, "Cancelled");
      return work();
    });
  }

  /** For work that nobody asked for. */
  inBackground<Result>(uri: string, work: () => Result, turn: Turn = "background"): Promise<Result> {
    return this.enqueue(uri, turn, work);
  }

  private enqueue<Result>(uri: string, turn: Turn, work: () => Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      const attempt = (): void => {
        try {
          resolve(work());
        } catch (error) {
          if (error instanceof Interrupted) throw error;
          reject(error instanceof Error ? error : new Error(String(error)));
        }
      };
      const rank = TURNS.indexOf(turn);
      const ahead = this.tasks.filter((other) => other.rank < rank || turn === "background");
      this.tasks.splice(ahead.length, 0, { uri, rank, attempt });
      if (!this.isDraining) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    while (this.tasks.length > 0) {
      await this.untilAllIsHandled();
      const [task] = this.tasks;
      // Its work may queue more, so it need not be the first by the time it ends.
      if (task && this.finishes(task)) this.tasks.splice(this.tasks.indexOf(task), 1);
    }
    this.isDraining = false;
  }

  private finishes({ uri, attempt }: Task): boolean {
    this.host.announce(uri);
    this.isWorking = true;
    try {
      attempt();
      return true;
    } catch {
      return false;
    } finally {
      this.isWorking = false;
      this.host.announce(undefined);
    }
  }

  /** The LSP library handles one message in each turn of the event loop, starting in the turn after it came. */
  private async untilAllIsHandled(): Promise<void> {
    const { handledCount, hasMail } = this.host;
    for (let seen = -1; seen !== handledCount() || hasMail();) {
      seen = handledCount();
      await setImmediate();
      await setImmediate();
    }
  }
}
