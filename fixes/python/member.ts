/** The missing release of an attribute, at the end of the method that closes the object. */
import type { Forgotten, RuleContext } from "../../analysis/api/database";
import {
  isPythonClass,
  isPythonFunction,
  spelling,
  storedShape,
  targetsIn,
  type PythonCfg,
  type PythonClass,
} from "../../analysis/api/python";
import { fieldOf } from "../../analysis/api/syntax";
import type { Fix } from "../fix";
import { refuse, unlessRefused } from "../refusal";
import { spellRelease } from "./release-call";
import { Source } from "./source";
import { assignedIn, contains } from "./statements";

/** Whether `__init__` gives the attribute a value on every path that succeeds. */
function isAlwaysSet({ methods, members }: PythonClass, field: string): boolean {
  const initializer = methods.find(({ name }) => name === "__init__");
  const path = `${initializer?.signature[0]?.name}.${field}`;
  const { syntax } = members.module;
  const statements = initializer?.block.children ?? [];
  const at = statements.findIndex(
    ({ type, children }) =>
      type === "expression_statement" &&
      targetsIn(fieldOf(children[0], "left")).some((target) => spelling(syntax, target) === path),
  );
  return at >= 0 && !contains(statements.slice(0, at), /^return_statement$/);
}

function plan(context: RuleContext, { resource, owner, field, teardown, hasOtherRelease }: Forgotten): Fix {
  if (hasOtherRelease) refuse("another function releases it, and the teardown may be meant to call that");
  if (resource.acquired.call.via === "subject") refuse("it has to end before its memory does");
  const cfg = context.facts.cfg as PythonCfg;
  if (!teardown || !isPythonFunction(teardown) || !isPythonClass(owner) || teardown.enclosingClass !== owner)
    return refuse("the class has no method that closes it");
  const place = cfg.notes.stores.find((store) => store.place.kind === "field" && store.place.name === field)?.place;
  const stored = place && storedShape(context.project, cfg, place);
  if (stored?.kind !== "handle" || !stored.source) refuse("it may also hold what it does not own");
  const source = new Source({ ...context, cfg });
  const path = `${teardown.signature[0]?.name}.${field}`;
  const statements = teardown.block.children;
  // Before the code that forgets the handle or returns.
  const next = statements.find((one) => one.type === "return_statement" || assignedIn(cfg.syntax, [one]).has(path));
  const last = statements.at(-1) ?? refuse("it is empty");
  const { text, edits } = spellRelease({ ...context, cfg }, resource.acquired, path, teardown.locals);
  if (text.includes(",")) refuse("the release takes more than the handle");
  if (cfg.syntax.tokensOf(teardown.block).some((token) => token.text === "-="))
    refuse("the method counts its users, and only the last may release");
  // `__del__` also runs when `__init__` has raised.
  const isThere = isAlwaysSet(owner, field) && !owner.methods.some(({ name }) => name === "__del__");
  const quote = source.quoteAt(last);
  const test = isThere ? path : `getattr(${teardown.signature[0]?.name}, ${quote}${field}${quote}, None)`;
  const indent = source.indentOf(last);
  const lines = [`if ${test} is not None:`, source.step + text, `${source.step}${path} = None`].map((line) => ({
    text: indent + line,
  }));
  const isIdle = last.type === "pass_statement";
  const edit = next
    ? source.replace(source.startOf(next), source.startOf(next), [...lines, { text: "" }])
    : isIdle
      ? source.replace(source.lineStart(source.spanOf(last).start), source.spanOf(last).end, lines)
      : source.replace(source.endOf(last), source.endOf(last), [{ text: "" }, ...lines]);
  return { title: `Release ${field} in ${teardown.name}`, safety: "unsafe", edits: [...edits, edit] };
}

export function releaseOnClose(context: RuleContext, forgotten: Forgotten): Fix[] {
  const fix = unlessRefused(() => plan(context, forgotten));
  return fix ? [fix] : [];
}
