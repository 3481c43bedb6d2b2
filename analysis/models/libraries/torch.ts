import type { Library } from "../types";
import { calls } from "./rows";

/** PyTorch keeps a current stream of its own. Its guards are told by their names, and what throws is in `throwing.ts`. */
export const TORCH: Library = {
  name: "PyTorch",
  functions: /^[gs]etCurrentCUDAStream$/,
  prefix: "setCurrentCUDAStream",
  headers: ["c10/cuda/CUDAStream.h"],
  resources: [],
  states: [
    {
      shape: "setting",
      id: "torch-stream",
      noun: "the current stream of PyTorch",
      get: [{ name: "getCurrentCUDAStream", argument: 0 }],
      set: [{ name: "setCurrentCUDAStream", argument: 0 }],
    },
  ],
  calls: [calls("getCurrentCUDAStream", { returnsOutput: true })],
};
