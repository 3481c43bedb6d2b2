/** An assignment operator or a setter that puts another handle into a member, and never looks at the one that is there. */
import { releasedMembers, type CfgContext, type Project } from "../../../analysis/api/database";
import { isCall, memberAt, partsOf, placeIn, rootPlace, valuesIn, type Cfg, type Node } from "../../../analysis/api/ir";
import { isSetterName } from "../../../analysis/api/models";
import type { ClassOutline } from "../../../analysis/api/syntax";
import { subjectOf } from "../../common/leaks";
import type { Report, Selector } from "../../rule";
import { swapHandles } from "./swap";

function isAssignment(name: string): boolean {
  return /^operator\s*=$/.test(name);
}

export const mayOverwrite: Selector = (_, { name, parameters }) =>
  parameters.length > 0 && (isAssignment(name) || isSetterName(name));

/** It reads the member, or hands the object to code that may. */
function mayDealWith({ nodes, lambdas }: Cfg, member: string): boolean {
  const isSelf = (value: Parameters<typeof placeIn>[0]): boolean => {
    const place = placeIn(value);
    return place?.kind === "variable"
      ? place.variable.role === "this"
      : place?.kind === "pointee" && isSelf(place.pointer);
  };
  const deals = (node: Node): boolean =>
    valuesIn(node.instruction).some((value) => memberAt(placeIn(value)) === member) ||
    node.instruction.kind === "escape" ||
    (isCall(node) &&
      (node.instruction.callee.kind === "unknown" ||
        [node.instruction.receiver, ...node.instruction.arguments].some(isSelf)));
  return lambdas.length > 0 || nodes.some(deals);
}

export function overwrittenMembers(context: CfgContext): Report[] {
  const { project, cfg } = context;
  const { owner, outline } = cfg;
  if (!owner || cfg.role !== "function") return [];
  return cfg.nodes.flatMap((node): Report[] => {
    const { instruction } = node;
    const name = instruction.kind === "assign" ? memberAt(instruction.target) : undefined;
    if (instruction.kind !== "assign" || name === undefined || mayDealWith(cfg, name)) return [];
    const isGiven = partsOf(instruction.value).some((part) => {
      const root = rootPlace(placeIn(part));
      return root?.kind === "variable" && root.variable.role === "parameter";
    });
    const owned = isGiven && releasedMembers(project, owner).find((member) => member.name === name && member.isHandle);
    // A setter may be the only way in which the member gets a handle, and be called once.
    if (!owned || !(isAssignment(outline.name) || isAcquiredByConstructor(project, owner, name))) return [];
    const destructor = project.symbols.destructor(owner);
    return [
      {
        span: node.span,
        symbol: name,
        impact: "high",
        message: `${subjectOf({ kind: owned.kind, symbol: name })} leaks when ${outline.name} overwrites it`,
        trace: [
          ...(destructor
            ? [{ span: destructor.nameSpan, message: `${owner.name} owns \`${name}\`, and releases it here` }]
            : []),
          { span: node.span, message: "The old handle is overwritten" },
        ],
        planFixes: () => swapHandles(context, node, name),
      },
    ];
  });
}

function isAcquiredByConstructor(project: Project, owner: ClassOutline, name: string): boolean {
  return project.symbols.definitions(owner, owner.name).some((constructor) => {
    const [facts] = project.cfg(constructor) ? project.analyse(constructor) : [];
    return facts?.resources.some(({ home }) => home?.kind === "field" && home.name === name);
  });
}
