import { isCall, apiOf } from "../ir/search";
import type { Cfg, Node } from "../ir/cfg";
import { RUNTIME } from "../models/libraries/cuda";
import { HIP } from "../models/libraries/hip";
import { libraryFunction } from "../models/lookup";
import type { Library } from "../models/types";
import { calleeToken } from "./own-spelling";
import type { Project } from "./project";

export interface RuntimeInUse {
  readonly library: Library;
  /** The function's call of it that is nearest, whose spelling another can follow. */
  readonly call: Node | undefined;
}

/** The runtime that a launch goes to: that of its macro, else of the nearest call, else of the file. */
export function runtimeAt({ files }: Project, cfg: Cfg, launch: Node): RuntimeInUse {
  const distance = ({ span }: Node): number => Math.abs(span.start - launch.span.start);
  const ofMacro = libraryFunction(calleeToken(cfg, launch)?.text ?? "");
  if (ofMacro?.isLaunchMacro) return { library: ofMacro.library, call: launch };
  const [call] = cfg.nodes
    .filter((node) => isCall(node) && apiOf(node)?.library.lastError)
    .sort((one, other) => distance(one) - distance(other));
  const { path } = cfg.outline.span;
  const includes = ({ headers }: Library): boolean =>
    [...files.included.get(path)].some((file) =>
      files.directives.get(file).includes.some(({ target, isForRocm }) => !isForRocm && headers.includes(target)),
    );
  const isHip = (): boolean => /\.hip$/i.test(path) || (!/\.cuh?$/i.test(path) && includes(HIP) && !includes(RUNTIME));
  return { library: (call && apiOf(call)?.library) ?? (isHip() ? HIP : RUNTIME), call };
}
