import { OF_ONE_FILE } from "../base/lookups";
import type { Table } from "../base/memo";
import type { SummaryProvider } from "../engine/context";
import { isHeader } from "../index/files";
import type { FunctionOutline } from "../syntax/outline-types";
import { answerIn } from "./per-project";
import type { Project } from "./project";

/** The edits that are being tried, and the project without them. */
export interface Attempt {
  readonly original: Project;
  readonly texts: ReadonlyMap<string, string>;
}

/**
 * Lets a trial's project take from the original what it knows of the other files, which is most of the work. That
 * holds where only source files are edited, as no other file sees their classes and macros. It misses what an edit
 * does to a callee in another file that calls the edited function back.
 */
export class Loans {
  private readonly attempts: Table<string, Attempt | undefined>;

  constructor(
    private readonly project: Project,
    current: () => Attempt | undefined,
  ) {
    this.attempts = project.dependencies.table(() => {
      const attempt = current();
      return attempt && ![...attempt.texts.keys()].some(isHeader) ? attempt : undefined;
    });
    project.dependencies.lendAnswer = (question, key) => this.answer(question, key);
  }

  attemptChanged(): void {
    this.attempts.invalidate("");
  }

  /** `providerIn` gives the original's counterpart of `own`. */
  lendTo(own: SummaryProvider, providerIn: (original: Project) => SummaryProvider | undefined): SummaryProvider {
    const lent = <Answer>(
      ask: (provider: SummaryProvider, outline: FunctionOutline) => Answer,
    ): ((outline: FunctionOutline) => Answer) => {
      const answers = this.project.dependencies.table((outline: FunctionOutline) => {
        const { name, nameSpan } = outline;
        const original = this.lenderFor([nameSpan.path]);
        const twin = original?.files
          .functionsNamed(nameSpan.path, name)
          .find((other) => other.nameSpan.start === nameSpan.start);
        const provider = original && providerIn(original);
        return twin && provider ? ask(provider, twin) : ask(own, outline);
      });
      return (outline) => answers.get(outline);
    };
    return {
      ...own,
      summary: lent((provider, outline) => provider.summary(outline)),
      prospects: lent((provider, outline) => provider.prospects(outline)),
      hints: lent((provider, outline) => provider.hints(outline)),
    };
  }

  /** The key is a path or a name. */
  private answer(question: string, key: string): unknown {
    if (question.startsWith(OF_ONE_FILE)) return undefined;
    // Looked up as a name, a path would make the answer rest on that file's whole text.
    const definers = key.includes("/") ? undefined : this.project.files.index.definers.get(key);
    const original = this.lenderFor(definers ? [...definers.function, ...definers.macro] : [key]);
    return original && answerIn(original, question, key);
  }

  private lenderFor(paths: readonly string[]): Project | undefined {
    const attempt = this.attempts.get("");
    return attempt && !paths.some((path) => attempt.texts.has(path)) ? attempt.original : undefined;
  }
}
