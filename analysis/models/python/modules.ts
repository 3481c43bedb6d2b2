/** The Python modules through which the catalog's functions are called, and how each names them and tells of a failure. */
import { NCCL } from "../libraries/communication";
import { CUBLAS } from "../libraries/cublas";
import { DRIVER, RUNTIME } from "../libraries/cuda";
import { CUDNN } from "../libraries/cudnn";
import { CUSPARSE } from "../libraries/cusparse";
import { CUTENSOR } from "../libraries/cutensor";
import { HIP, HIPRTC } from "../libraries/hip";
import { HIPBLAS, HIPFFT, HIPRAND, HIPSPARSE } from "../libraries/hip-math";
import { CURAND, CUSOLVER } from "../libraries/math";
import { NVJITLINK, NVRTC } from "../libraries/system";
import { libraryFunction } from "../lookup";
import type { Library } from "../types";
import { wordsOf } from "../words";

export interface BindingModule {
  readonly package: "cuda" | "hip" | "cupy" | "ctypes";
  /** Whose statuses it gives. A shared object may hold any library. */
  readonly library?: Library;
  /** `tuple`: it returns the status, then the outputs. `raises`: it returns the outputs. `c`: all is as in C. */
  readonly convention: "tuple" | "raises" | "c";
  /** The catalog's name for one of its members. */
  read(member: string): string | undefined;
  /** Its name for a function of the catalog; undefined if it has none. */
  write(name: string): string | undefined;
}

function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

function isOf(name: string, library: Library): boolean {
  return libraryFunction(name)?.library === library;
}

function cudaBindings(library: Library): BindingModule {
  const write = (name: string): string | undefined => (isOf(name, library) ? name : undefined);
  return { package: "cuda", library, convention: "tuple", read: (member) => member, write };
}

const JIT_LINK: BindingModule = {
  package: "cuda",
  library: NVJITLINK,
  convention: "raises",
  read: (member) => (/^[a-z_]+$/.test(member) ? `nvJitLink${member.split("_").map(capitalized).join("")}` : undefined),
  write: (name) => (isOf(name, NVJITLINK) ? wordsOf(name.slice("nvJitLink".length)).join("_") : undefined),
};

/** CuPy drops the library's prefix. Of cuSOLVER's, it drops `Dn` too, and keeps `Sp`. */
function cupy(library: Library, prefix: string): BindingModule {
  const prefixOf = (member: string): string =>
    library === CUSOLVER && !/^sp[A-Z]/.test(member) ? `${prefix}Dn` : prefix;
  return {
    package: "cupy",
    library,
    convention: "raises",
    read: (member) => (/^(?![a-z]+_[a-z])[a-z]\w*$/.test(member) ? prefixOf(member) + capitalized(member) : undefined),
    write(name) {
      const rest = name.slice(prefix.length).replace(/^Dn(?=[A-Z])/, library === CUSOLVER ? "" : "Dn");
      return isOf(name, library) ? rest.charAt(0).toLowerCase() + rest.slice(1) : undefined;
    },
  };
}

const HIP_STATUS_TYPE = /^(?:hipError_t|hip[a-z]+(?:Status|Result)(?:_t)?)$/;
const HIP_SUCCESS = /^(?:hipSuccess|HIP\w*_SUCCESS)$/;

function hipPython(library: Library): BindingModule {
  const readPart = (part: string): string =>
    (HIP_STATUS_TYPE.test(part) ? library.status?.type : undefined) ??
    (HIP_SUCCESS.test(part) ? library.status?.success : undefined) ??
    part;
  return {
    package: "hip",
    library,
    convention: "tuple",
    read: (member) => member.split(".").map(readPart).join("."),
    write: (name) => (isOf(name, library) ? name : undefined),
  };
}

const C_FUNCTIONS: BindingModule = {
  package: "ctypes",
  convention: "c",
  read: (member) => member,
  write: (name) => name,
};

/** By the last name of the module; `cuda` and `cudart` are the names before version 12.6. */
const OF_CUDA = new Map([
  ...["driver", "cuda"].map((name) => [name, cudaBindings(DRIVER)] as const),
  ...["runtime", "cudart"].map((name) => [name, cudaBindings(RUNTIME)] as const),
  ["nvrtc", cudaBindings(NVRTC)],
  ["nvjitlink", JIT_LINK],
]);

const OF_CUPY = new Map([
  ["runtime", cupy(RUNTIME, "cuda")],
  ["driver", cupy(DRIVER, "cu")],
  ...Object.entries({
    nvrtc: NVRTC,
    cublas: CUBLAS,
    cusparse: CUSPARSE,
    cusolver: CUSOLVER,
    curand: CURAND,
    cudnn: CUDNN,
    cutensor: CUTENSOR,
    nccl: NCCL,
  }).map(([name, library]) => [name, cupy(library, name)] as const),
]);

const OF_HIP = new Map(
  Object.entries({
    hip: HIP,
    hiprtc: HIPRTC,
    hipblas: HIPBLAS,
    hipsparse: HIPSPARSE,
    hipfft: HIPFFT,
    hiprand: HIPRAND,
    rccl: NCCL,
  }).map(([name, library]) => [name, hipPython(library)] as const),
);

/** The name that stands for a library which ctypes has loaded. No import can spell it. */
export const SHARED_OBJECT = "ctypes.CDLL()";

/** Before the name of a module of `cuda.bindings`, it stands for a proxy that raises and gives only the outputs. */
export const CHECKED = "checked().";

const CHECKED_MODULES = new Map(
  [...OF_CUDA.values()].map((module): [BindingModule | undefined, BindingModule] => [
    module,
    { ...module, convention: "raises" },
  ]),
);

/** What a dotted module name stands for. Other packages under `cuda` pass the modules on. */
export function moduleAt(module: string): BindingModule | undefined {
  if (module === SHARED_OBJECT) return C_FUNCTIONS;
  if (module.startsWith(CHECKED)) return CHECKED_MODULES.get(moduleAt(module.slice(CHECKED.length)));
  const at = module.lastIndexOf(".");
  const [parent, last] = [module.slice(0, Math.max(0, at)), module.slice(at + 1)];
  if (parent === "cuda" || parent.startsWith("cuda.")) return OF_CUDA.get(last);
  if (parent === "hip") return OF_HIP.get(last);
  return /^(?:cupy\.cuda|cupy_backends\.cuda\.(?:api|libs))$/.test(parent) ? OF_CUPY.get(last) : undefined;
}

/** One of the libraries' modules, or a package that leads to them. */
export function isBindingsModule(module: string): boolean {
  return module === "cuda" || module === "cuda.bindings" || moduleAt(module) !== undefined;
}

/** Where hip-python or `cuda.bindings` has the library. */
export function moduleNameOf(library: Library): string {
  if (library.isRocm) return `hip.${[...OF_HIP].find(([, module]) => module.library === library)?.[0] ?? "hip"}`;
  return `cuda.bindings.${[...OF_CUDA].find(([, module]) => module.library === library)?.[0] ?? "runtime"}`;
}

/** Finds the modules whose functions have no prefix, so that a name alone does not tell a call of one. */
export const UNPREFIXED_IN_TEXT = /\b(?:cupy(?:_backends)?|nvjitlink)\b/;

export const LOADER_NAMES: readonly string[] = ["CDLL", "WinDLL", "PyDLL", "LoadLibrary"];
const LOADERS = /^ctypes\.(?:(?:C|Win|Py)DLL|(?:c|win)dll\.LoadLibrary)$/;
const GPU_LIBRARY_FILE = /cu|nv|nccl|hip|rccl/i;

/** Whether calling this gives a shared object that may be a GPU library. `file` is its name, where that is written out. */
export function loadsSharedObject(callee: string, file: string | undefined): boolean {
  return LOADERS.test(callee) && (file === undefined || GPU_LIBRARY_FILE.test(file));
}
