/** A map whose copies cost nothing until one of them changes. Most states differ from their siblings in one map only. */
export class SharedMap<Value> {
  private constructor(
    private map: Map<string, Value>,
    private isShared: boolean,
  ) {}

  private static readonly none = new Map<string, never>();

  static empty<Value>(): SharedMap<Value> {
    return new SharedMap<Value>(SharedMap.none, true);
  }

  copy(): SharedMap<Value> {
    this.isShared = true;
    return new SharedMap(this.map, true);
  }

  /** Neither has changed since one was copied from the other. */
  isCopyOf(other: SharedMap<Value>): boolean {
    return this.map === other.map;
  }

  get size(): number {
    return this.map.size;
  }

  get(key: string): Value | undefined {
    return this.map.get(key);
  }

  has(key: string): boolean {
    return this.map.has(key);
  }

  set(key: string, value: Value): void {
    this.own().set(key, value);
  }

  /** Unless it has the key. */
  add(key: string, value: Value): void {
    if (!this.map.has(key)) this.own().set(key, value);
  }

  addAll(other: SharedMap<Value>): void {
    if (!this.isCopyOf(other)) other.map.forEach((value, key) => this.add(key, value));
  }

  delete(key: string): void {
    if (this.map.has(key)) this.own().delete(key);
  }

  clear(): void {
    [this.map, this.isShared] = [SharedMap.none, true];
  }

  keys(): MapIterator<string> {
    return this.map.keys();
  }

  values(): MapIterator<Value> {
    return this.map.values();
  }

  where(test: (value: Value) => boolean): Value[] {
    const found: Value[] = [];
    for (const value of this.map.values()) if (test(value)) found.push(value);
    return found;
  }

  /** Its values that the other lacks or disagrees on, then those that only the other has. */
  differences(other: SharedMap<Value>, agree: (own: Value, others: Value) => boolean): Value[] {
    const found: Value[] = [];
    if (this.isCopyOf(other)) return found;
    let common = 0;
    this.map.forEach((own, key) => {
      const others = other.get(key);
      if (others !== undefined) common++;
      if (others === undefined || (own !== others && !agree(own, others))) found.push(own);
    });
    if (common < other.size) other.map.forEach((others, key) => this.has(key) || found.push(others));
    return found;
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.map.entries();
  }

  private own(): Map<string, Value> {
    if (!this.isShared) return this.map;
    // The constructor would make an array of each entry.
    const map = new Map<string, Value>();
    this.map.forEach((value, key) => map.set(key, value));
    this.isShared = false;
    return (this.map = map);
  }
}
