import type { Library, ResourceKind } from "../types";
import { IN_CONTEXT, names, object, out } from "./rows";

/**
 * The handle of one of cuTENSOR's three APIs, and the objects made from it. Each object is named by the part of its
 * type after the prefix, with the calls that create it where they are not named alike.
 */
function api(variant: string, objects: Readonly<Record<string, string>>): ResourceKind[] {
  const prefix = `cutensor${variant}`;
  return [
    object(`cuTENSOR${variant} handle`, `${prefix}Handle_t`, `${prefix}Create`, `${prefix}Destroy`, IN_CONTEXT),
    ...Object.entries(objects).map(([name, creators]) =>
      object(
        `cuTENSOR${variant}${name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`)}`,
        `${prefix}${name}_t`,
        names(creators).flatMap((creator) => out(`${prefix}Create${creator}`, { argument: 1 })),
        `${prefix}Destroy${name}`,
      ),
    ),
  ];
}

function namedAlike(list: string): Record<string, string> {
  return Object.fromEntries(names(list).map((name) => [name, name]));
}

export const CUTENSOR: Library = {
  name: "cuTENSOR",
  functions: /^cutensor[A-Z]\w*$/,
  prefix: "cutensor",
  headers: ["cutensor.h", "cutensorMg.h", "cutensorMp.h"],
  status: { type: "cutensorStatus_t", success: "CUTENSOR_STATUS_SUCCESS" },
  resources: [
    ...api("", {
      ...namedAlike("TensorDescriptor BlockSparseTensorDescriptor PlanPreference Plan"),
      OperationDescriptor:
        "ElementwiseTrinary ElementwiseBinary Permutation Reduction Contraction ContractionTrinary BlockSparseContraction",
    }),
    ...api(
      "Mg",
      namedAlike("TensorDescriptor CopyDescriptor CopyPlan ContractionFind ContractionDescriptor ContractionPlan"),
    ),
    ...api("Mp", { ...namedAlike("TensorDescriptor PlanPreference Plan"), OperationDescriptor: "Contraction" }),
  ],
};
