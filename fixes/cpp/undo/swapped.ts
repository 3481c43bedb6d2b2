/** Of two variables that trade their handles, only one is released. The other gets the same statement. */
import type { Move, ResourceFacts } from "../../../analysis/api/database";
import { apiOf, isCall, variableIn, type Node } from "../../../analysis/api/ir";
import type { Statement } from "../../edit/statements";
import type { Fix } from "../../fix";
import { refuse } from "../../refusal";
import type { Body } from "../body";
import { Rewrite } from "../rewrite";

export function releaseOfSwap({ losses }: ResourceFacts): Node | undefined {
  return losses.find(({ swapReleasedAt }) => swapReleasedAt)?.swapReleasedAt;
}

export function releaseLikeItsPartner(body: Body, { acquired }: ResourceFacts, release: Node): Fix {
  const { argument, arity, byAddress } = apiOf(release)?.releases[0]?.call ?? refuse("a wrapper releases the other");
  const given = isCall(release) && !arity && !byAddress ? release.instruction.arguments[argument] : undefined;
  const partner = variableIn(given) ?? refuse("the other's release cannot be copied");
  const own = acquired.argument?.kind === "address" ? acquired.argument.place : undefined;
  if (own?.kind !== "variable" || own.variable === partner) return refuse("no variable of its own holds it");
  const { name } = own.variable;
  const [statement, acquisition] = [body.statementOf(release), body.statementOf(acquired.node)];
  const isStraight = statement.siblings === acquisition.siblings && !body.hasLabels;
  const isPlain = ({ form, syntax }: Statement): boolean => form === "macro" || syntax.type === "expression_statement";
  if (!isStraight || !isPlain(statement) || !isPlain(acquisition) || !body.sees(statement, own.variable))
    refuse("it may not have been acquired there");
  if (body.writtenTokens.some(({ text, start }) => text === name && start >= statement.span.start))
    refuse("it is used later");
  const pair = body.facts.resources.filter((one) => [name, partner.name].includes(one.acquired.symbol));
  if (
    pair.some(({ mayEscapeAt, settledAt }) => mayEscapeAt.size > 0 || [...settledAt].some((node) => node !== release))
  )
    refuse("one of the two may have another owner");
  const holdsSame = ({ from, before: { bindings } }: Move): boolean => {
    const value = from === release ? bindings.get(own.variable.id)?.value : undefined;
    return value !== undefined && (value.kind !== "conjured" || value.key === bindings.get(partner.id)?.value.key);
  };
  if (pair.some((one) => body.movesAround(one.acquired.node).some(holdsSame))) refuse("both may hold the same handle");
  const line = body.textAt(statement.span);
  if (/[\r\n=]/.test(line)) refuse("the other's release cannot be copied");
  const rewrite = new Rewrite(body);
  rewrite.after(statement, [line.replace(new RegExp(`\\b${partner.name}\\b`, "g"), name)]);
  return { title: `Release \`${name}\` as \`${partner.name}\` is`, safety: "unsafe", edits: rewrite.edits() };
}
