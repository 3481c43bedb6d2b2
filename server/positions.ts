import { type Range, TextDocument } from "vscode-languageserver-textdocument";
import type { Span } from "../analysis/base/source";

/** Turns offsets into lines and columns, counted from 0. It keeps the texts it has seen, so make one for each report. */
export class Positions {
  private readonly documents = new Map<string, TextDocument>();

  constructor(private readonly files: { read(path: string): string | undefined }) {}

  /** Spares finding the lines of a file that is open, where they are known already. */
  adopt(path: string, document: TextDocument | undefined): this {
    if (document && document.getText() === this.files.read(path)) this.documents.set(path, document);
    return this;
  }

  range({ path, start, end }: Span): Range {
    const document = this.document(path);
    return { start: document.positionAt(start), end: document.positionAt(end) };
  }

  text(path: string): string {
    return this.document(path).getText();
  }

  /** Without its line end. */
  lineText(path: string, line: number): string {
    const range = { start: { line, character: 0 }, end: { line: line + 1, character: 0 } };
    return this.document(path)
      .getText(range)
      .replace(/[\r\n]+$/, "");
  }

  private document(path: string): TextDocument {
    const document = this.documents.get(path) ?? TextDocument.create(path, "", 0, this.files.read(path) ?? "");
    this.documents.set(path, document);
    return document;
  }
}
