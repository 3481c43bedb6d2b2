import type { Span } from "../../analysis/base/source";
import type { Fix } from "../../fixes/fix";
import type { Finding } from "../../rules/finding";
import type { Policy } from "../policy";

/** A finding's fixes, of which none takes along a finding that is hidden, accepted, switched off or not to be fixed. */
export function* fixesAmong(
  listed: readonly Finding[],
  finding: Finding,
  fixes: Iterable<Fix>,
  policy: Policy,
): Generator<Fix> {
  const mayGoAlong = ({ start }: Span): boolean =>
    listed.some(
      (other) => other.span.start === start && (policy.isFixedInBulk(other) || !policy.isFixedInBulk(finding)),
    );
  for (const fix of fixes) {
    const offered = !fix.joint || fix.joint.others.every(mayGoAlong) ? fix : fix.joint.alone();
    if (offered) yield offered;
  }
}
