import type { Span } from "../../analysis/base/source";
import type { Fix } from "../../fixes/fix";
import type { Finding } from "../../rules/finding";
import type { Policy } from "../policy";

/** A finding's fixes, of which none takes along a finding that is hidden, accepted, switched off or not to be fixed. */
export function fixesAmong(listed: readonly Finding[], finding: Finding, fixes: readonly Fix[], policy: Policy): Fix[] {
  const mayGoAlong = ({ start }: Span): boolean =>
    listed.some(
      (other) => other.span.start === start && (policy.isFixedInBulk(other) || !policy.isFixedInBulk(finding)),
    );
  return fixes.flatMap((fix) => (!fix.joint || fix.joint.others.every(mayGoAlong) ? fix : (fix.joint.alone() ?? [])));
}
