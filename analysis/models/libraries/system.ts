import type { Library } from "../types";
import { IN_CONTEXT, object, release, subject } from "./rows";

export const NVRTC: Library = {
  name: "NVRTC",
  functions: /^nvrtc[A-Z]\w*$/,
  prefix: "nvrtc",
  headers: ["nvrtc.h"],
  status: { type: "nvrtcResult", success: "NVRTC_SUCCESS" },
  resources: [
    object("NVRTC program", "nvrtcProgram", "nvrtcCreateProgram", release("nvrtcDestroyProgram", { byAddress: true })),
  ],
};

export const NVJITLINK: Library = {
  name: "nvJitLink",
  functions: /^nvJitLink[A-Z]\w*$/,
  prefix: "nvJit",
  headers: ["nvJitLink.h"],
  status: { type: "nvJitLinkResult", success: "NVJITLINK_SUCCESS" },
  resources: [
    object("nvJitLink linker", "nvJitLinkHandle", "nvJitLinkCreate", release("nvJitLinkDestroy", { byAddress: true })),
  ],
};

export const NVML: Library = {
  name: "NVML",
  functions: /^nvml[A-Z]\w*$/,
  prefix: "nvml",
  headers: ["nvml.h"],
  status: { type: "nvmlReturn_t", success: "NVML_SUCCESS" },
  resources: [
    object("NVML event set", "nvmlEventSet_t", "nvmlEventSetCreate", "nvmlEventSetFree"),
    object("NVML sample", "nvmlGpmSample_t", "nvmlGpmSampleAlloc", "nvmlGpmSampleFree"),
  ],
  states: [
    {
      shape: "bracket",
      id: "nvml-session",
      noun: "the NVML session",
      open: ["nvmlInit", "nvmlInitWithFlags"],
      close: ["nvmlShutdown"],
      abandon: "nvmlShutdown()",
    },
  ],
};

/** It has no `status`: its calls return a struct, or a count of bytes. */
export const CUFILE: Library = {
  name: "cuFile",
  functions: /^cuFile[A-Z]\w*$/,
  prefix: "cuFile",
  headers: ["cufile.h"],
  resources: [
    object("cuFile handle", "CUfileHandle_t", "cuFileHandleRegister", "cuFileHandleDeregister"),
    object("cuFile batch", "CUfileBatchHandle_t", "cuFileBatchIOSetUp", "cuFileBatchIODestroy", IN_CONTEXT),
    object("cuFile buffer registration", "void*", subject("cuFileBufRegister"), "cuFileBufDeregister", IN_CONTEXT),
    object(
      "cuFile stream registration",
      "CUstream",
      subject("cuFileStreamRegister"),
      "cuFileStreamDeregister",
      IN_CONTEXT,
    ),
  ],
  states: [
    {
      shape: "bracket",
      id: "cufile-driver",
      noun: "the cuFile driver",
      open: ["cuFileDriverOpen"],
      close: ["cuFileDriverClose"],
      abandon: "cuFileDriverClose()",
    },
  ],
};
