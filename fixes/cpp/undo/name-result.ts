/** A handle that goes straight into another call, as in `use(make())`, gets a variable and a release. */
import { resourceAt, type Acquired } from "../../../analysis/api/database";
import type { Node } from "../../../analysis/api/ir";
import { usualRelease, wordsOf } from "../../../analysis/api/models";
import { ancestorsOf } from "../../../analysis/api/syntax";
import type { Names } from "../../edit/names";
import { covers, isInBlock } from "../../edit/statements";
import { writtenSpan } from "../../edit/written";
import type { Fix } from "../../fix";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { isEvaluatedOnce } from "../checks";
import { isThinWrapper } from "../obligations/new-release";
import { sourceOf, spell } from "../obligations/phrase";
import { callOf } from "../obligations/release-call";
import { Rewrite } from "../rewrite";

/** What may stand between the statement and the call, so that the call is always made, and made once. */
const UNCONDITIONAL = /^(?:argument_list|condition_clause|(?:call|unary|parenthesized|cast)_expression)$/;

function mayLeave({ instruction, syntax }: Node): boolean {
  return /^(?:return|goto|throw)$/.test(instruction.kind) || /^(?:break|continue)_/.test(syntax?.type ?? "");
}

export function nameAndRelease(body: Body, acquired: Acquired, names: Names): Fix {
  const { node, through } = acquired;
  const callee = node.instruction.kind === "call" ? node.instruction.callee : undefined;
  const release = usualRelease(acquired);
  const wrappers = through === "wrapper" && callee?.kind === "project" ? callee.candidates : [];
  const [wrapper] = wrappers;
  if (!wrapper || !release || release.arity || release.byAddress || !isThinWrapper(body, acquired, release.name))
    refuse("its release is unknown");
  if (body.layout.isC || wrappers.some(({ returnType }) => returnType.isConst)) refuse("its type cannot be named");
  const statement = body.statementOf(node);
  const around = ancestorsOf(node.syntax).filter((outer) => outer !== node.syntax);
  const between = around.slice(0, around.indexOf(statement.syntax));
  const isPlain = /^(?:expression|if)_statement$/.test(statement.syntax.type) && statement.form === "written";
  if (
    !isPlain ||
    node.syntax?.parent?.type !== "argument_list" ||
    !between.every(({ type }) => UNCONDITIONAL.test(type))
  )
    refuse("the call cannot be moved");
  if (
    !isInBlock(statement) ||
    statement.hasLabel ||
    body.isJumpedOver(statement) ||
    !isEvaluatedOnce(body, node.syntax)
  )
    refuse("no variable can be declared there");
  const isUsedLater = body
    .movesAround(node)
    .some(
      ({ from, after }) =>
        from === statement.exit &&
        [...after.bindings.values()].some(
          ({ location, value }) =>
            resourceAt(after, value) && !(location.kind === "variable" && location.variable.role === "temporary"),
        ),
    );
  if (isUsedLater || body.cfg.nodes.some((one) => covers(statement, one) && mayLeave(one)))
    refuse("it does not end with its statement");

  const name = names.take(names.join([wordsOf(wrapper.name).at(-1) ?? "call", "ptr"]));
  const rewrite = new Rewrite(body);
  rewrite.before(statement, [`auto ${name} = ${spell(sourceOf(body), node.syntax)};`]);
  rewrite.replace(writtenSpan(body.syntax, body.layout.text, node.syntax) ?? refuse("a macro spells the call"), name);
  rewrite.after(statement, [`${callOf(release.name, name)};`]);
  return { title: `Keep it in \`${name}\`, and release that`, safety: "unsafe", edits: rewrite.edits() };
}
