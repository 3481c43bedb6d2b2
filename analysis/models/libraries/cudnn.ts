import type { Library } from "../types";
import { handleSetting, IN_CONTEXT, object, out, release, storing } from "./rows";

/** The part of the name that follows `cudnnCreate`, and the noun. */
const OBJECTS = {
  TensorDescriptor: "tensor descriptor",
  TensorTransformDescriptor: "tensor transform descriptor",
  OpTensorDescriptor: "tensor operation descriptor",
  ReduceTensorDescriptor: "reduction descriptor",
  FilterDescriptor: "filter descriptor",
  ConvolutionDescriptor: "convolution descriptor",
  PoolingDescriptor: "pooling descriptor",
  ActivationDescriptor: "activation descriptor",
  LRNDescriptor: "LRN descriptor",
  SpatialTransformerDescriptor: "spatial transformer descriptor",
  DropoutDescriptor: "dropout descriptor",
  RNNDescriptor: "RNN descriptor",
  RNNDataDescriptor: "RNN data descriptor",
  SeqDataDescriptor: "sequence data descriptor",
  AttnDescriptor: "attention descriptor",
  CTCLossDescriptor: "CTC loss descriptor",
  FusedOpsConstParamPack: "constant parameter pack",
  FusedOpsVariantParamPack: "variant parameter pack",
  FusedOpsPlan: "fused operations plan",
};

export const CUDNN: Library = {
  name: "cuDNN",
  functions: /^cudnn[A-Z]\w*$/,
  prefix: "cudnn",
  headers: ["cudnn.h", "cudnn_graph.h", "cudnn_ops.h", "cudnn_cnn.h", "cudnn_adv.h"],
  status: { type: "cudnnStatus_t", success: "CUDNN_STATUS_SUCCESS" },
  resources: [
    object("cuDNN handle", "cudnnHandle_t", "cudnnCreate", "cudnnDestroy", IN_CONTEXT),
    ...Object.entries(OBJECTS).map(([name, noun]) =>
      object(`cuDNN ${noun}`, `cudnn${name}_t`, `cudnnCreate${name}`, `cudnnDestroy${name}`),
    ),
    object(
      "cuDNN backend descriptor",
      "cudnnBackendDescriptor_t",
      out("cudnnBackendCreateDescriptor", { argument: 1 }),
      "cudnnBackendDestroyDescriptor",
    ),
    // Removed in cuDNN 9.
    object(
      "cuDNN persistent RNN plan",
      "cudnnPersistentRNNPlan_t",
      out("cudnnCreatePersistentRNNPlan", { argument: 3, undeclared: true }),
      release("cudnnDestroyPersistentRNNPlan", { undeclared: true }),
    ),
  ],
  states: [handleSetting("cudnn-stream", "the cuDNN handle's stream", "cudnnGetStream", "cudnnSetStream")],
  calls: [storing("cudnnSetStream", 1), storing("cudnnSetDropoutDescriptor cudnnRestoreDropoutDescriptor", 3)],
};
