import type { Library, ResourceKind } from "../types";
import { IN_CONTEXT, names, object, out, result, storing } from "./rows";

/** An object whose type and destroy call are both named after `name`. `creators` gives each call's handle argument. */
function codecObject(
  noun: string,
  name: string,
  creators: Readonly<Record<string, number>>,
  type = `${name}_t`,
): ResourceKind {
  const create = Object.entries(creators).flatMap(([call, argument]) => out(call, { argument }));
  return object(noun, type, create, `${name}Destroy`, IN_CONTEXT);
}

export const NVJPEG: Library = {
  name: "nvJPEG",
  functions: /^nvjpeg[A-Z]\w*$/,
  prefix: "nvjpeg",
  headers: ["nvjpeg.h"],
  status: { type: "nvjpegStatus_t", success: "NVJPEG_STATUS_SUCCESS" },
  resources: [
    codecObject(
      "nvJPEG handle",
      "nvjpeg",
      { nvjpegCreateSimple: 0, nvjpegCreate: 2, "nvjpegCreateEx nvjpegCreateExV2": 4 },
      "nvjpegHandle_t",
    ),
    codecObject("nvJPEG decoder", "nvjpegDecoder", { nvjpegDecoderCreate: 2 }, "nvjpegJpegDecoder_t"),
    codecObject("nvJPEG decoder state", "nvjpegJpegState", { nvjpegJpegStateCreate: 1, nvjpegDecoderStateCreate: 2 }),
    codecObject("nvJPEG decoder parameters", "nvjpegDecodeParams", { nvjpegDecodeParamsCreate: 1 }),
    codecObject("nvJPEG encoder state", "nvjpegEncoderState", {
      "nvjpegEncoderStateCreate nvjpegEncoderStateCreateWithBackend": 1,
    }),
    codecObject("nvJPEG encoder parameters", "nvjpegEncoderParams", { nvjpegEncoderParamsCreate: 1 }),
    codecObject("nvJPEG pinned buffer", "nvjpegBufferPinned", {
      "nvjpegBufferPinnedCreate nvjpegBufferPinnedCreateV2": 2,
    }),
    codecObject("nvJPEG device buffer", "nvjpegBufferDevice", {
      "nvjpegBufferDeviceCreate nvjpegBufferDeviceCreateV2": 2,
    }),
    codecObject("nvJPEG bitstream", "nvjpegJpegStream", { nvjpegJpegStreamCreate: 1 }),
  ],
  calls: [storing("nvjpegStateAttachPinnedBuffer nvjpegStateAttachDeviceBuffer", 1)],
};

export const NVJPEG_2000: Library = {
  name: "nvJPEG2000",
  functions: /^nvjpeg2k[A-Z]\w*$/,
  prefix: "nvjpeg2k",
  headers: ["nvjpeg2k.h"],
  status: { type: "nvjpeg2kStatus_t", success: "NVJPEG2K_STATUS_SUCCESS" },
  resources: [
    codecObject(
      "nvJPEG2000 handle",
      "nvjpeg2k",
      { nvjpeg2kCreateSimple: 0, "nvjpeg2kCreate nvjpeg2kCreateV2": 3 },
      "nvjpeg2kHandle_t",
    ),
    codecObject("nvJPEG2000 decoder state", "nvjpeg2kDecodeState", { nvjpeg2kDecodeStateCreate: 1 }),
    codecObject("nvJPEG2000 decoder parameters", "nvjpeg2kDecodeParams", { nvjpeg2kDecodeParamsCreate: 0 }),
    codecObject("nvJPEG2000 bitstream", "nvjpeg2kStream", { nvjpeg2kStreamCreate: 0 }),
    codecObject("nvJPEG2000 encoder", "nvjpeg2kEncoder", { nvjpeg2kEncoderCreateSimple: 0 }),
    codecObject("nvJPEG2000 encoder state", "nvjpeg2kEncodeState", { nvjpeg2kEncodeStateCreate: 1 }),
    codecObject("nvJPEG2000 encoder parameters", "nvjpeg2kEncodeParams", { nvjpeg2kEncodeParamsCreate: 0 }),
  ],
};

const IMAGE_FORMATS = names(`
  8u_C1 8u_C2 8u_C3 8u_C4 16u_C1 16u_C2 16u_C3 16u_C4 16s_C1 16s_C2 16s_C4 16sc_C1 16sc_C2 16sc_C3 16sc_C4
  32s_C1 32s_C3 32s_C4 32sc_C1 32sc_C2 32sc_C3 32sc_C4 32f_C1 32f_C2 32f_C3 32f_C4 32fc_C1 32fc_C2 32fc_C3 32fc_C4
`);
const SIGNAL_FORMATS = names("8u 8s 16u 16s 16sc 32u 32s 32sc 32f 32fc 64s 64sc 64f 64fc");

function nppMemory(noun: string, prefix: string, formats: readonly string[]): ResourceKind {
  const allocate = formats.flatMap((format) => result(`${prefix}Malloc_${format}`));
  return object(noun, "void*", allocate, `${prefix}Free`, IN_CONTEXT);
}

export const NPP: Library = {
  name: "NPP",
  functions: /^npp[is]?[A-Z]\w*$/,
  prefix: "npp",
  otherNames: /^Npp/,
  headers: ["npp.h", "nppcore.h", "nppi_support_functions.h", "npps_support_functions.h"],
  status: { type: "NppStatus", success: "NPP_SUCCESS" },
  resources: [nppMemory("NPP image", "nppi", IMAGE_FORMATS), nppMemory("NPP signal", "npps", SIGNAL_FORMATS)],
};
