import { encloses, fieldOf } from "../../../analysis/api/syntax";
import { isCompiledWith } from "../../edit/conditionals";
import type { Names } from "../../edit/names";
import { covers, neighbour, type Statement } from "../../edit/statements";
import type { Edit } from "../../fix";
import type { Body } from "../body";
import { Rewrite } from "../rewrite";
import type { GuardType } from "./deleter";

interface Deleter {
  readonly name: string;
  readonly lambda: string;
  /** It is declared by this statement, or right after it. */
  readonly at: Statement;
  /** Every guard that uses it makes these same edits, so that each fix works alone and together they make them once. */
  readonly edits: readonly Edit[];
}

function withoutNames(lambda: string): string {
  const parameter = /(\w+)\) \{/.exec(lambda)?.[1] ?? "";
  return lambda.replace(new RegExp(`\\b${parameter}\\b`, "g"), "").replace(/\s/g, "");
}

/** The deleters of one function: those that it has, and those that its fixes add. */
export class Deleters {
  private readonly known: Deleter[];

  constructor(
    private readonly body: Body,
    private readonly names: Names,
  ) {
    this.known = body.locals.flatMap((local) => {
      const at = body.declarationOf(local);
      const value = fieldOf(fieldOf(local.declaration, "declarator"), "value");
      const isLambda = value?.type === "lambda_expression" && body.isWritten(value);
      return at && isLambda
        ? { name: local.name, lambda: withoutNames(body.textAt(body.syntax.span(value))), at, edits: [] }
        : [];
    });
  }

  /** The last of the deleters that directly follow the statement, or itself: where a guard can go. */
  past(statement: Statement): Statement {
    const next = neighbour(statement, 1);
    return next && this.known.some(({ at, edits }) => at === next && edits.length === 0) ? this.past(next) : statement;
  }

  /** One that is in scope after the statement. */
  after(statement: Statement, { lambda: lines = [], words }: GuardType): Deleter {
    const lambda = withoutNames(lines.join("\n"));
    const isInScope = ({ at }: Deleter): boolean =>
      at.block.type === "compound_statement" &&
      covers({ entry: at.exit, exit: at.siblings.at(-1)?.exit ?? at.exit }, statement.exit);
    // One that captures means the variables of its own place.
    const alike = this.known.filter((deleter) => deleter.lambda === lambda);
    const found = alike.find(
      (deleter) =>
        isInScope(deleter) &&
        this.isInSameBuilds(deleter, statement) &&
        (lambda.startsWith("[]") || deleter.at.block === statement.block),
    );
    if (found) return found;
    // What an `#if` branch declares lasts past its `#endif`.
    const isShadowing = alike.some(
      ({ at }) => encloses(this.body.scopeAround(at.block), statement.syntax) || at.entry.index > statement.entry.index,
    );
    const name = (isShadowing ? undefined : alike[0]?.name) ?? this.names.take(this.names.join(words));
    const declaration = lines.map(
      (line, at) => `${at === 0 ? `auto ${name} = ` : ""}${line}${at === lines.length - 1 ? ";" : ""}`,
    );
    const deleter = {
      name,
      lambda,
      at: statement,
      edits: Rewrite.sharedLines(this.body, "after", statement, declaration),
    };
    this.known.push(deleter);
    return deleter;
  }

  /** It is declared wherever the statement is compiled, and a new one is not left unused elsewhere. */
  private isInSameBuilds({ at, edits }: Deleter, { span }: Statement): boolean {
    const { text } = this.body.layout;
    const [declared, used] = [at.span.end, span.end];
    return isCompiledWith(text, declared, used) && (edits.length === 0 || isCompiledWith(text, used, declared));
  }
}
