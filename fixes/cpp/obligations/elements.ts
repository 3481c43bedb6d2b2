/** Loops that release the elements of an array or container. */
import type { Node } from "../../../analysis/api/ir";
import { standardType } from "../../../analysis/api/models";
import { baseName, fieldOf } from "../../../analysis/api/syntax";
import { covers, outwardFrom, type Statement } from "../../edit/statements";
import { refuse, unlessRefused } from "../../refusal";
import { mayThrow, type Body } from "../body";
import { declaredType, localAt } from "./holder";
import type { Demand } from "./obligation";
import type { OwnershipRange } from "./ownership-range";
import { requireUnchanged, requireVisible, sourceOf, spell, type Phrase } from "./phrase";
import { keyOf, mayLeadTo, valuesOf, variablesIn, writtenBy } from "./places";
import type { ResourceObligation } from "./resource-obligation";

export interface Sweep {
  readonly head: string;
  readonly element: string;
  readonly mayHoldNull: boolean;
}

/** A loop over the whole container, whose elements must each be a handle or null. */
export function sweepOf({ body, holder }: OwnershipRange): Sweep {
  const { container } = holder;
  const type = container && declaredType(body, container.place);
  if (!container || !type || keyOf(container.place).includes("[]")) return refuse("its container has no plain name");
  const isStandard = type.indirections === 0 && standardType(type).isSequence;
  const isParameter = container.place.kind === "variable" && container.place.variable.role === "parameter";
  if (!isStandard && (!type.isArray || isParameter)) refuse("the length of its array is unknown");
  const names = body.newNames();
  if (body.layout.isC) {
    const index = names.unused("i", "j", "k");
    const length = `sizeof(${container.text}) / sizeof(${container.text}[0])`;
    return {
      head: `for (size_t ${index} = 0; ${index} < ${length}; ++${index})`,
      element: `${container.text}[${index}]`,
      mayHoldNull: true,
    };
  }
  const element = names.unused(
    ...(baseName(type.templateArguments[0] ?? type).endsWith("_t") ? ["handle"] : ["ptr"]),
    "element",
  );
  const isOnlyAppended =
    holder.text === "" && !body.writtenTokens.some(({ text }) => text === "resize" || text === "assign");
  const writes = body.cfg.nodes.filter(
    (node) =>
      node.instruction.kind === "assign" && writtenBy(node).some((place) => mayLeadTo(keyOf(place), holder.key)),
  );
  const isOwn = localAt(body, container.place) !== undefined || body.cfg.role === "constructor";
  return {
    head: `for (auto ${element} : ${container.text})`,
    element,
    mayHoldNull: !(isOnlyAppended && isOwn && writes.length === 1),
  };
}

/** The head of the loop that filled the elements, if that loop has surely run to its end and they are all still there. */
export function completedLoop(obligation: ResourceObligation, demand: Demand): Phrase | undefined {
  return unlessRefused(() => {
    const { body, holder, fills, endings } = obligation.ownership;
    const filling = body.statementOf(holder.fill);
    const loop = filling.block.type === "compound_statement" ? filling.parent?.parent : filling.parent;
    if (loop?.syntax.type !== "for_statement" || loop.form !== "written" || holder.text === "")
      refuse("no counting loop fills it");
    const isOnePlace = [...fills].every(({ span }) => span.start === holder.fill.span.start);
    const isAfter = outwardFrom(demand.position.statement).some(
      (one) =>
        one.siblings === loop.siblings &&
        (one.entry.index > loop.entry.index ||
          (one === loop && demand.position.side === "after" && one === demand.position.statement)),
    );
    const isCutShort = body.statements.some(
      ({ syntax, entry }) => /^(?:break|continue)_/.test(syntax.type) && covers(loop, entry),
    );
    if (!isOnePlace || !isAfter || isCutShort || body.hasLabels) refuse("the loop may not have filled every element");
    const isForeignWrite = (node: Node): boolean =>
      !fills.has(node) && writtenBy(node).some((place) => mayLeadTo(keyOf(place), holder.key));
    const later = [...body.after([holder.fill])];
    const spoiling = later.filter(
      (node) => endings.has(node) || isForeignWrite(node) || obligation.contents.releasesBase(node),
    );
    const spoiled = body.after(spoiling, (node) => node === loop.entry);
    // A call that throws may have released some already.
    const isSpoiled = (node: Node): boolean => spoiled.has(node) || (mayThrow(node) && spoiling.includes(node));
    if (demand.nodes.some(isSpoiled)) refuse("some elements are gone");
    return headOf(body, loop, holder.text, demand);
  });
}

function headOf(body: Body, loop: Statement, element: string, { position, nodes }: Demand): Phrase {
  const [start, test, step] = ["initializer", "condition", "update"].map((field) =>
    spell(sourceOf(body), fieldOf(loop.syntax, field)),
  );
  const counter = /^(?:[\w: ]+ )?(\w+) ?= ?\w+;?$/.exec(start ?? "")?.[1];
  const indices = [...element.matchAll(/\[([^\]]*)\]/g)].map(([, index]) => index ?? "");
  const isCounting = new RegExp(`^(?:\\+\\+${counter}|${counter}\\+\\+)$`).test(step ?? "");
  if (
    !isCounting ||
    !indices.every((index) => index === counter || /^\d+$/.test(index)) ||
    /\w\(/.test(test?.replace(/\.size\(\)/, "") ?? "")
  )
    refuse("the loop does not simply count");
  if (/->|\[|[<(=]\s*\*/.test(`${start} ${test}`)) refuse("its bound is behind a pointer, which may be gone by then");
  const content = body.cfg.statements.get(fieldOf(loop.syntax, "body") ?? loop.syntax) ?? loop;
  const named = body
    .nodesOf(loop)
    .filter((node) => !covers(content, node))
    .flatMap(({ instruction }) => valuesOf(instruction).flatMap(variablesIn));
  const counters = named.filter(({ name }) => name === counter);
  const bounds = named.filter(({ name, role }) => name !== counter && role !== "temporary");
  const isDeclaredInLoop = fieldOf(loop.syntax, "initializer")?.type === "declaration";
  requireVisible(body, isDeclaredInLoop ? bounds : [...bounds, ...counters], position);
  requireUnchanged(body, bounds, loop.entry, nodes);
  const isCounterWritten = body
    .nodesOf(content)
    .some((node) => writtenBy(node).some((place) => place.kind === "variable" && counters.includes(place.variable)));
  if (isCounterWritten) refuse("the loop does not simply count");
  return { text: `for (${start?.replace(/;$/, "")}; ${test}; ${step})`, variables: counters };
}
