/** A file may define its functions twice, once in each arm of an `#if`, as stubs for a build without some library. */
import areEqual from "fast-deep-equal/es6";
import type { FunctionOutline } from "../../../syntax/outline-types";
import type { Builder } from "./builder";

function areTwins(one: FunctionOutline, other: FunctionOutline): boolean {
  const signatureOf = ({ span, scope, parameters }: FunctionOutline): unknown => [
    span.path,
    scope,
    parameters.map(({ type }) => type),
  ];
  return areEqual(signatureOf(one), signatureOf(other));
}

/** Where the caller has a twin too, and one of each comes before the other two, a call means its own neighbour. */
export function inCallersArm({ cfg: { outline }, symbols }: Builder, candidates: FunctionOutline[]): FunctionOutline[] {
  const [early, late, ...more] = candidates;
  if (!early || !late || more.length > 0 || early.span.path !== outline.span.path || !areTwins(early, late))
    return candidates;
  const callers = symbols.namesakes(outline).filter((one) => areTwins(one, outline));
  const [first, second] = callers;
  if (!first || !second || callers.length > 2) return candidates;
  const isPaired = Math.max(first.span.start, early.span.start) < Math.min(second.span.start, late.span.start);
  return isPaired ? [first === outline ? early : late] : candidates;
}
