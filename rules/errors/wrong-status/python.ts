import type { PythonContext } from "../../../analysis/api/database";
import type { TupleMisuse } from "../../../analysis/api/python";
import type { Fix } from "../../../fixes/fix";
import { surround } from "../../../fixes/python/source";
import type { Report } from "../../rule";

function faultOf({ how, to }: TupleMisuse): string {
  if (how === "passed") return `but ${to} takes it for a status`;
  if (how === "counted") return "which holds a status and a value, but is used here as a number";
  if (how === "converted") return "which is used here as if it were the status";
  return how === "compared" ? "which never equals a status" : "which is always true";
}

function takeFirstItem({ cfg }: PythonContext, { how, tuple }: TupleMisuse): Fix[] {
  // Either element may be meant.
  if (how === "counted") return [];
  const isAtom = /^(?:identifier|call|attribute|subscript)$/.test(tuple.type);
  const edits = surround(cfg.syntax.span(tuple), isAtom ? "" : "(", isAtom ? "[0]" : ")[0]");
  // Success is zero, so false. Code that tests the tuple may have meant it either way round.
  return [{ title: "Use the tuple's first element, the status", safety: how === "tested" ? "unsafe" : "safe", edits }];
}

export function wrongStatusesInPython(context: PythonContext): Report[] {
  const { syntax, notes } = context.cfg;
  const misused = notes.misuses.map((misuse): Report => {
    const { tuple, origin } = misuse;
    const span = syntax.span(tuple);
    const isNamed = tuple.type === "identifier";
    const subject = isNamed
      ? `\`${syntax.word(tuple)}\` is the tuple that ${origin.name} returns`
      : `${origin.name} returns a tuple`;
    const made = origin.call && origin.call !== tuple ? syntax.span(origin.call) : undefined;
    return {
      span,
      symbol: isNamed ? syntax.word(tuple) : origin.name,
      message: `${subject}, ${faultOf(misuse)}`,
      trace: made ? [{ span: made, message: `${origin.name} returns a tuple that starts with the status` }] : [],
      planFixes: () => takeFirstItem(context, misuse),
    };
  });
  const foreign = notes.foreignStatuses.map(({ call, name, wanted, given }) => ({
    span: syntax.span(call),
    symbol: name,
    message: `${name} is given a ${given.status?.type}, but it describes a ${wanted.status?.type}, whose codes differ`,
    trace: [],
  }));
  return [...misused, ...foreign];
}
