/** The parameters that are PyTorch's tensors. */
import { viewpointOf } from "../../frontends/cpp/resolve/symbols";
import { givesCurrentStream } from "../../models/default-stream";
import { isTensorType, TENSORS } from "../../models/devices";
import { baseName, type Type } from "../../syntax/declarators";
import type { FunctionOutline } from "../../syntax/outline-types";
import type { Project } from "../project";

/** Many libraries have a class of this name. After `using namespace at`, only the function's stream tells whose it is. */
export function isTensor({ symbols }: Project, user: FunctionOutline, written: Type): boolean {
  if (baseName(written) !== TENSORS.type) return false;
  if (written.name.length > 1) return isTensorType(written.name);
  const { type, outline } = symbols.resolve(written, viewpointOf(user));
  return !outline && (isTensorType(type.name) || [...user.mentions].some(givesCurrentStream));
}

export function takesTensor(project: Project, outline: FunctionOutline): boolean {
  return outline.parameters.some(({ type }) => isTensor(project, outline, type));
}
