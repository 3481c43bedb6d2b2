/**
 * Divides sorted paths among workers. Neighbours include the same headers, so each worker gets one stretch of them.
 * One that runs out takes the far half of the longest stretch that is left.
 */
export class Shares {
  /** Each in reverse, so that its next path is its last item. */
  private readonly stretches: string[][];

  constructor(paths: readonly string[], count: number) {
    const border = (index: number): number => Math.ceil((index * paths.length) / count);
    this.stretches = Array.from({ length: count }, (_, index) =>
      paths.slice(border(index), border(index + 1)).reverse(),
    );
  }

  next(worker: number): string | undefined {
    if (this.stretches[worker]?.length === 0) {
      const longest = this.stretches.reduce((one, other) => (other.length > one.length ? other : one));
      this.stretches[worker] = longest.splice(0, Math.ceil(longest.length / 2));
    }
    return this.stretches[worker]?.pop();
  }
}
