/** A way to spell the functions of the catalog. Dialects nest: `pfn_cuMemAlloc_v2` is spelled in two. */
export interface Dialect {
  /** The name with this dialect taken off; undefined if the spelling is not of this dialect. */
  readonly read: (spelling: string) => string | undefined;
  /** The name of another function, in the form that `like`, a spelling of this dialect, has. */
  readonly write: (name: string, like: string) => string;
  /** A pattern for what it puts before a library's prefix. */
  readonly prefix?: string;
}
