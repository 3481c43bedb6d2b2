/** Follows a member from its release to its new value. A failure in between leaves the old handle in the object. */
import type { Checker } from "../../engine/checker";
import { clearestFirst, type Exit } from "../../engine/exits";
import { StateTable } from "../../engine/state-table";
import { isLocated, isThis, type Location, type SymbolicValue } from "../../engine/symbolic-values";
import { eventsSince } from "../../engine/trace";
import type { Cfg, Node } from "../../ir/cfg";
import { apiOf, isCall, memberAt, placeIn } from "../../ir/search";

export interface DanglingMember {
  readonly member: string;
  readonly releasedAt: Node;
  /** The likeliest that leaves it dangling. */
  readonly exit: Exit;
}

const RELEASED = new StateTable<Omit<DanglingMember, "exit"> & { readonly since: number }>({
  keyOf: ({ member }) => member,
  distinguish: ({ member }) => member,
  followsCallees: true,
});

function memberOf(location: Location): string | undefined {
  return location.kind === "field" && isThis(location.object) ? location.name : undefined;
}

function memberIn(value: SymbolicValue): string | undefined {
  return isLocated(value) ? memberOf(value.location) : undefined;
}

/** The member that a library call of the function releases, if the function later gives it another handle. */
function replacedMember({ nodes, role }: Cfg, node: Node): string | undefined {
  const release = apiOf(node)?.releases[0]?.call;
  const member = release && isCall(node) ? memberAt(placeIn(node.instruction.arguments[release.argument])) : undefined;
  if (member === undefined || role !== "function") return undefined;
  const refills = ({ instruction }: Node): boolean =>
    instruction.kind === "assign"
      ? memberAt(instruction.target) === member && instruction.value.kind !== "constant"
      : instruction.kind === "call" &&
        instruction.arguments.some((value) => value.kind === "address" && memberAt(value.place) === member);
  return nodes.slice(node.index + 1).some(refills) ? member : undefined;
}

export const danglingMembers: Checker<DanglingMember> = {
  name: "dangling members",
  isInterested: (cfg) => cfg.nodes.some((node) => replacedMember(cfg, node) !== undefined),

  postCall(state, { context, node, symbolicValues }, outcome) {
    const member = outcome === "ok" && !context.forSummary ? replacedMember(context.cfg, node) : undefined;
    if (member !== undefined && symbolicValues.some((value) => memberIn(value) === member))
      state.put(RELEASED, { member, releasedAt: node, since: state.time });
  },

  write: (state, { location }) => state.tables[RELEASED.index]?.delete(memberOf(location) ?? ""),

  /** What is given the object, or the member's address, may set the member. */
  unresolvedCall(state, { call, symbolicValues }) {
    const entries = state.tables[RELEASED.index];
    const seesObject = placeIn(call.receiver)?.kind === "variable" || symbolicValues.some(isThis);
    if (seesObject && !call.role) entries?.clear();
    for (const value of symbolicValues) if (value.kind === "address") entries?.delete(memberIn(value) ?? "");
  },

  endFunction(_, endings) {
    const ways = endings
      .filter(({ isError }) => isError)
      .flatMap(({ state, by, isError }) =>
        [...state.entries(RELEASED).values()].map(({ member, releasedAt, since }) => ({
          member,
          releasedAt,
          by,
          isError,
          steps: eventsSince(state.trace, since),
        })),
      );
    const found = new Map<Node, DanglingMember>();
    for (const { member, releasedAt, ...exit } of clearestFirst(ways))
      if (!found.has(releasedAt)) found.set(releasedAt, { member, releasedAt, exit });
    return [...found.values()];
  },
};
