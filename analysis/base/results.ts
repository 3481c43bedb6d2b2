import { dictionary, type Dictionary } from "./remember";

/** By the object that they are about, then by their table. They are held only as long as that object. */
export type ResultsByObject = WeakMap<object, Map<object, unknown>>;

function isObject(key: unknown): key is object {
  return typeof key === "object" || typeof key === "function";
}

/** Where one table keeps its results. */
export class Results<Key, Item> {
  /** `byObject` is shared by all tables. */
  constructor(
    private readonly byObject: ResultsByObject,
    private readonly byName: Dictionary<Item> = dictionary(),
  ) {}

  get(key: Key): Item | undefined {
    return isObject(key) ? (this.byObject.get(key)?.get(this) as Item | undefined) : this.byName[key as string];
  }

  set(key: Key, item: Item | undefined): void {
    if (!isObject(key)) this.byName[key as string] = item;
    else if (!this.byObject.get(key)?.set(this, item))
      this.byObject.set(key, new Map<object, unknown>().set(this, item));
  }
}
