import type { Node } from "../../../analysis/api/ir";
import { lineOf } from "../../common/traces";
import type { Report } from "../../rule";

export function staleErrorAt(text: string, call: Node, name: string, reader: Node): Report {
  return {
    span: call.span,
    symbol: name,
    message: `A failure of ${name} is handled but not cleared, so line ${lineOf(text, reader.span)} blames it on a later launch`,
    trace: [
      { span: call.span, message: `${name} fails, and the code carries on` },
      { span: reader.span, message: "The old error is read" },
    ],
  };
}
