/** cuQuantum. */
import type { Library, ResourceKind } from "../types";
import { IN_CONTEXT, object, out, release, storing } from "./rows";

/** An object whose release takes the library's handle again. */
function ofHandle(noun: string, name: string, creators = `custatevec${name}Create`): ResourceKind {
  return object(
    `cuStateVec ${noun}`,
    `custatevec${name}Descriptor_t`,
    out(creators, { argument: 1, repeats: [0] }),
    release(`custatevec${name}Destroy`, { argument: 1, arity: 2 }),
    IN_CONTEXT,
  );
}

export const CUSTATEVEC: Library = {
  name: "cuStateVec",
  functions: /^custatevec(?!Ex[A-Z])[A-Z]\w*$/,
  prefix: "custatevec",
  headers: ["custatevec.h"],
  status: { type: "custatevecStatus_t", success: "CUSTATEVEC_STATUS_SUCCESS" },
  resources: [
    object("cuStateVec handle", "custatevecHandle_t", "custatevecCreate", "custatevecDestroy", IN_CONTEXT),
    object(
      "cuStateVec sampler",
      "custatevecSamplerDescriptor_t",
      out("custatevecSamplerCreate", { argument: 4 }),
      "custatevecSamplerDestroy",
    ),
    object(
      "cuStateVec accessor",
      "custatevecAccessorDescriptor_t",
      out("custatevecAccessorCreate custatevecAccessorCreateView", { argument: 4 }),
      "custatevecAccessorDestroy",
    ),
    ofHandle("communicator", "Communicator"),
    ofHandle("swap scheduler", "DistIndexBitSwapScheduler"),
    ofHandle("swap worker", "SVSwapWorker", "custatevecSVSwapWorkerCreate custatevecSVSwapWorkerCreateWithSemaphore"),
    ofHandle("migrator", "SubSVMigrator"),
  ],
  calls: [
    storing("custatevecSetStream custatevecSetWorkspace", 1),
    { names: /Set(?:Extra|Transfer)Workspace$|SamplerPreprocess$/, stores: { values: [2], holder: 1 } },
  ],
};

function networkObject(noun: string, name: string, argument: number): ResourceKind {
  const create = out(`cutensornetCreate${name}`, { argument });
  return object(`cuTensorNet ${noun}`, `cutensornet${name}_t`, create, `cutensornetDestroy${name}`);
}

export const CUTENSORNET: Library = {
  name: "cuTensorNet",
  functions: /^cutensornet[A-Z]\w*$/,
  prefix: "cutensornet",
  headers: ["cutensornet.h"],
  status: { type: "cutensornetStatus_t", success: "CUTENSORNET_STATUS_SUCCESS" },
  resources: [
    object("cuTensorNet handle", "cutensornetHandle_t", "cutensornetCreate", "cutensornetDestroy", IN_CONTEXT),
    networkObject("workspace descriptor", "WorkspaceDescriptor", 1),
    networkObject("optimiser configuration", "ContractionOptimizerConfig", 1),
    networkObject("optimiser info", "ContractionOptimizerInfo", 2),
    networkObject("contraction plan", "ContractionPlan", 4),
    networkObject("autotuning preference", "ContractionAutotunePreference", 1),
    networkObject("SVD configuration", "TensorSVDConfig", 1),
    networkObject("SVD info", "TensorSVDInfo", 1),
    networkObject("state", "State", 5),
  ],
  calls: [
    // Networks, states and operators refer to the tensors that they are given.
    { names: /Append|Apply|Update|Attach|Initialize|Set\w*Memory/, stores: { values: [2, 3, 4, 5, 6, 7] } },
    { names: ["cutensornetWorkspaceSetMemory"], stores: { values: [4], holder: 1 } },
  ],
};
