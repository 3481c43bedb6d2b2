/** Tells from the tokens so far what each open bracket is for. */
import { closes, opens } from "./brackets";
import type { Word } from "./declarators";

export interface Bracket {
  readonly text: string;
  readonly index: number;
  /** It starts an operand: a group, a cast or a lambda, but no call, head or subscript. */
  readonly startsOperand: boolean;
  /** Braces around statements, unlike those of an initializer. */
  readonly isBlock: boolean;
  /** Whether an assignment is its first item; undefined until the first assignment or comma. */
  startsWithAssignment: boolean | undefined;
}

const ENDS_OPERAND = new Set([")", "]", "}", ">", ">>"]);
const BEFORE_BLOCK = new Set([undefined, ...";,},:,else,do,try,mutable,noexcept,const".split(",")]);

export class Nesting {
  private readonly open: Bracket[] = [];
  private lastClosed: Bracket | undefined;

  get innermost(): Bracket | undefined {
    return this.open[this.open.length - 1];
  }

  /** Takes note of the token at `index`. */
  follow(tokens: readonly Word[], index: number): void {
    const { text } = tokens[index] as Word;
    if (closes(text)) this.lastClosed = this.open.pop();
    if (!opens(text)) return;
    const previous = tokens[index - 1];
    const startsOperand =
      previous?.kind === "punctuation" ? !ENDS_OPERAND.has(previous.text) : previous?.text === "return";
    const isBlock = text === "{" && this.expectsBlockAfter(previous?.text);
    this.open.push({ text, index, startsOperand, isBlock, startsWithAssignment: undefined });
  }

  private expectsBlockAfter(previous: string | undefined): boolean {
    switch (previous) {
      case "{":
        return this.innermost?.isBlock === true;
      // `x = ({ … })` against `f({ … })`
      case "(":
        return this.innermost?.startsOperand === true;
      // `if (x) { … }` against `(Point){ … }`
      case ")":
        return this.lastClosed?.startsOperand === false;
      // `[&] { … }` against `int a[]{ … }`
      case "]":
        return this.lastClosed?.startsOperand === true;
      default:
        return BEFORE_BLOCK.has(previous);
    }
  }
}
