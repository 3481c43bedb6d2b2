import { argumentsOf, definesMain, takesTensor } from "../../../analysis/api/database";
import { cudaApiOf, isCall, type Node } from "../../../analysis/api/ir";
import {
  choosesDevice,
  DEVICE_LOCATION,
  hasDeviceLocation,
  isDeviceLocationType,
  queriedDevice,
} from "../../../analysis/api/models";
import { baseName, fieldOf, type SyntaxNode } from "../../../analysis/api/syntax";
import { reading, spellsLaunch, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { workOffChosenDevice } from "./late-choice";
import { unguardedOperator } from "./operators";
import { literalDevicesInPython } from "./python";

/** The expression that tells a query, or the properties of an allocation, which device is meant. */
function deviceNamedAt(source: Source, node: Node): SyntaxNode | undefined {
  const api = cudaApiOf(node);
  if (api) return argumentsOf(node.syntax)[queriedDevice(api) ?? -1];
  if (node.syntax?.type !== "assignment_expression") return undefined;
  const target = fieldOf(node.syntax, "left");
  if (!source.text(target).endsWith(`.${DEVICE_LOCATION}`)) return undefined;
  const holder = source.typeOf(fieldOf(fieldOf(target, "argument"), "argument"));
  const isOfDevice =
    hasDeviceLocation(baseName(holder?.type)) && source.words(source.cfg.body).some(isDeviceLocationType);
  return isOfDevice ? fieldOf(node.syntax, "right") : undefined;
}

/** The function has just asked which device is current, so it does not know that to be 0. */
function followsFetch({ cfg }: Source, { index }: Node): boolean {
  const settings = cfg.nodes.map((node) => cudaApiOf(node)?.setting);
  const setsLater = settings.slice(index).some((setting) => setting?.role === "set");
  const last = settings.slice(0, index).findLast(Boolean);
  return last?.role === "get" && last.kind.id === "device" && !setsLater;
}

function literalDevices(source: Source): Report[] {
  const { project, cfg, path } = source.context;
  const [node] = cfg.nodes.filter((one) => source.isLiteralZero(deviceNamedAt(source, one)));
  if (!node || definesMain(project, path)) return [];
  if (source.words(cfg.syntax.root).some(choosesDevice) && !followsFetch(source, node)) return [];
  const symbol = isCall(node) ? node.instruction.name : DEVICE_LOCATION;
  return [
    {
      span: node.span,
      symbol,
      cause: symbol,
      // A query goes wrong only where the devices differ.
      impact: isCall(node) ? "low" : "high",
      message: `${symbol} is given device 0, whichever device is current`,
      trace: [{ span: cfg.outline.nameSpan, message: "Its caller may work on another device" }],
    },
  ];
}

export const wrongDevice: Rule = {
  id: "wrong-device",
  severity: "warning",
  summary: "Code that can run on any device works on, or asks about, one that may not be the right one.",
  isMildInExamples: true,
  check(code) {
    code.in("python").cfgs(literalDevicesInPython);
    code.in("cpp").cfgs(reading((source) => [...literalDevices(source), ...workOffChosenDevice(source)]));
    code
      .in("cpp")
      .cfgs(
        reading(unguardedOperator),
        (file, outline) => takesTensor(file.project, outline) && spellsLaunch(file, outline),
      );
  },
};
