/** A run that ends sooner shows nothing. */
const FIRST_MILLISECONDS = 500;
const REDRAW_MILLISECONDS = 100;

interface Terminal {
  readonly isTTY?: boolean;
  write(text: string): unknown;
}

/** One line that counts the files, on a terminal only. */
export class Progress {
  private done = 0;
  private nextDrawing = Date.now() + FIRST_MILLISECONDS;
  private isShown = false;

  constructor(
    private readonly total: number,
    private readonly terminal: Terminal,
  ) {}

  advance(): void {
    this.done++;
    if (!this.terminal.isTTY || process.env.TERM === "dumb" || Date.now() < this.nextDrawing) return;
    this.nextDrawing = Date.now() + REDRAW_MILLISECONDS;
    this.isShown = true;
    this.terminal.write(`\rChecked ${this.done} of ${this.total} files`);
  }

  clear(): void {
    if (this.isShown) this.terminal.write("\r\x1b[K");
  }
}
