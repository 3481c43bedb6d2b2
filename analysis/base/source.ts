/** A stretch of a file, in UTF-16 offsets into the text that the reader gave. */
export interface Span {
  readonly path: string;
  readonly start: number;
  readonly end: number;
}

export type Language = "c" | "c++" | "python";

/** The analysis's only way to files. Paths are absolute, with forward slashes. */
export interface SourceReader {
  /** No file will change, which spares the memory for following changes. */
  readonly isFinal?: boolean;
  /** Every C, C++, CUDA and Python file of the project. */
  list(): readonly string[];
  /** The text without a byte-order mark, or undefined if it cannot be read. Unlisted paths may be asked for. */
  read(path: string): string | undefined;
  /** As `read`, for a text that is not needed again, and so is not worth keeping. */
  skim?(path: string): string | undefined;
  /** What the name index holds of the file as it is now, where that is known without reading it. */
  indexKeys?(path: string): Iterable<string> | undefined;
  /** The include folders that a compile database gives for this file. */
  includeFolders?(path: string): readonly string[];
  /** The language, where the editor knows better than the file's extension. */
  language?(path: string): Language | undefined;
}

export function languageOf(reader: SourceReader, path: string): Language {
  return reader.language?.(path) ?? (path.endsWith(".py") ? "python" : path.endsWith(".c") ? "c" : "c++");
}
