import type { Library } from "../types";
import { IN_CONTEXT, object, out, outArray, release, result, subject } from "./rows";

/** RCCL has the same names. */
export const NCCL: Library = {
  name: "NCCL",
  prefix: "nccl",
  isListedWhole: true,
  // The public calls, listed: NCCL's own source and its plugins give the prefix to many other functions.
  functions: new RegExp(
    `^nccl(?:${[
      "(?:AllReduce|AllGather|AlltoAll|Broadcast|Reduce|ReduceScatter|Gather|Scatter)(?:Config)?",
      "Bcast|Send|Recv|PutSignal|WinGetUserPtr|Signal|WaitSignal",
      "Group(?:Start|End|SimulateEnd)",
      "Mem(?:Alloc|Free)",
      "Get(?:Version|UniqueId|ErrorString|LastError)",
      "RedOp(?:CreatePreMulSum|Destroy)",
      "CommInit(?:All|Rank|RankConfig|RankScalable)",
      "Comm(?:Finalize|Destroy|Abort|Revoke|Split|Shrink|Grow|Suspend|Resume)",
      "Comm(?:Count|CuDevice|UserRank|GetAsyncError|GetUniqueId|MemStats)",
      "DevComm(?:Create|Destroy)",
      "Comm(?:Window)?(?:Register|Deregister)",
    ].join("|")})$`,
  ),
  headers: ["nccl.h", "nccl_device/host.h"],
  status: { type: "ncclResult_t", success: "ncclSuccess", inProgress: "ncclInProgress" },
  resources: [
    object(
      "NCCL communicator",
      "ncclComm_t",
      [
        ...out("ncclCommInitRank ncclCommInitRankConfig ncclCommInitRankScalable"),
        ...outArray("ncclCommInitAll"),
        ...out("ncclCommSplit ncclCommShrink", { argument: 3 }),
        ...out("ncclCommGrow", { argument: 4 }),
      ],
      "ncclCommDestroy ncclCommAbort",
      IN_CONTEXT,
    ),
    object("NCCL memory", "void*", "ncclMemAlloc", "ncclMemFree", IN_CONTEXT),
    object(
      "NCCL buffer registration",
      "void*",
      out("ncclCommRegister", { argument: 3, repeats: [0] }),
      release("ncclCommDeregister", { argument: 1, arity: 2 }),
      { representation: "opaque", ...IN_CONTEXT },
    ),
    object(
      "NCCL window",
      "ncclWindow_t",
      out("ncclCommWindowRegister", { argument: 3, repeats: [0] }),
      release("ncclCommWindowDeregister", { argument: 1, arity: 2 }),
      IN_CONTEXT,
    ),
    object(
      "NCCL device communicator",
      "ncclDevComm_t",
      out("ncclDevCommCreate", { argument: 2, repeats: [0] }),
      release("ncclDevCommDestroy", { argument: 1, arity: 2, byAddress: true }),
      { representation: "struct", ...IN_CONTEXT },
    ),
    object(
      "NCCL reduction operator",
      "ncclRedOp_t",
      out("ncclRedOpCreatePreMulSum", { repeats: [4] }),
      release("ncclRedOpDestroy", { arity: 2 }),
      { representation: "integer" },
    ),
  ],
  states: [
    {
      shape: "bracket",
      id: "nccl-group",
      noun: "the NCCL group",
      open: ["ncclGroupStart"],
      close: ["ncclGroupEnd", "ncclGroupSimulateEnd"],
      abandon: "ncclGroupEnd()",
    },
  ],
};

/** It has no `status`: most of its calls return nothing, or a value. */
export const NVSHMEM: Library = {
  name: "NVSHMEM",
  functions: /^nvshmemx?_[a-z]\w*$/,
  prefix: "nvshmem",
  headers: ["nvshmem.h", "nvshmemx.h", "host/nvshmem_api.h", "host/nvshmemx_api.h"],
  resources: [
    object(
      "symmetric memory",
      "void*",
      result("nvshmem_malloc nvshmem_calloc nvshmem_align"),
      "nvshmem_free",
      IN_CONTEXT,
    ),
    object(
      "NVSHMEM team",
      "nvshmem_team_t",
      [...out("nvshmem_team_split_strided", { argument: 6 }), ...out("nvshmemx_team_init")],
      "nvshmem_team_destroy",
      { representation: "integer" },
    ),
    object(
      "NVSHMEM buffer registration",
      "void*",
      subject("nvshmemx_buffer_register"),
      "nvshmemx_buffer_unregister",
      IN_CONTEXT,
    ),
  ],
};
