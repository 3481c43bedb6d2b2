import { isCudaName, isHostLibrary, listedFunction } from "../catalog/lookup";
import type { Dependencies, Table } from "../memo";
import type { FunctionOutline } from "../syntax/outline-types";
import { keys } from "./name-index";
import type { Project } from "./project";

/** How many wrappers and macros may lie between a function and the CUDA call that makes it worth parsing. */
const MAX_DISTANCE = 3;
/** A name that more files than this define, such as `init`, says nothing by itself. */
const MAX_DEFINING_FILES = 12;

export const CUDA_TEXT =
  /\b(?:pfn_)?(?:cu[A-Z]|cu(?:da|blas|dnn|sparse|solver|fft|rand|tensor)|nccl|nv(?:rtc|ml|jpeg|shmem|Jit)|npp)\w*\s*\(/;

function opensSomething(name: string): boolean {
  const api = listedFunction(name);
  if (!api || isHostLibrary(api.library)) return false;
  return (
    api.acquires.length > 0 || api.bracket?.role === "open" || (api.setting !== undefined && api.setting.role !== "get")
  );
}

/** Tells from names alone which functions can have a finding, so that the rest are never parsed. */
export class Relevance {
  /** It may acquire something, host memory included, or change some state. */
  readonly mayOpen: Table<FunctionOutline, boolean>;
  private readonly byDistance: Table<string, boolean>[] = [];
  private readonly hasCudaText: Table<string, boolean>;

  constructor(
    private readonly project: Project,
    dependencies: Dependencies,
  ) {
    this.mayOpen = dependencies.table(({ mentions, span }) => {
      project.files.outline.get(span.path);
      return [...mentions].some(
        (name) => /alloc|^new$/i.test(name) || listedFunction(name)?.setting || this.opens(name, MAX_DISTANCE),
      );
    });
    this.hasCudaText = dependencies.table((path) => CUDA_TEXT.test(project.files.text.get(path) ?? ""));
    for (let distance = 0; distance < MAX_DISTANCE; distance++) {
      this.byDistance.push(dependencies.table((name) => this.definitionOpens(name, distance)));
    }
  }

  /** It spells a CUDA call, or a name that may lead to an acquisition or a change of state. */
  matters({ mentions, specifiers }: FunctionOutline): boolean {
    if (specifiers.has("__global__") || (specifiers.has("__device__") && !specifiers.has("__host__"))) return false;
    const isCudaCall = (name: string): boolean => isCudaName(name.replace(/^pfn_/, "")) && !/_t$|^CU|^dim3$/.test(name);
    return [...mentions].some((name) => isCudaCall(name) || this.opens(name, MAX_DISTANCE));
  }

  private opens(name: string, distance: number): boolean {
    return opensSomething(name) || (this.byDistance[distance - 1]?.get(name) ?? false);
  }

  private definitionOpens(name: string, distance: number): boolean {
    const { files } = this.project;
    const defining = (key: string): readonly string[] => {
      const paths = files.index.files(key);
      return paths.length > MAX_DEFINING_FILES ? [] : paths.filter((path) => this.hasCudaText.get(path));
    };
    const macros = defining(keys.macro(name)).flatMap((path) => files.directives.get(path).macros.get(name) ?? []);
    const functions = defining(keys.function(name)).flatMap((path) =>
      files.outline.get(path).functions.filter((outline) => outline.name === name),
    );
    const mentioned = [
      ...macros.flatMap(({ body }) => body.map(({ text }) => text)),
      ...functions.flatMap(({ mentions }) => [...mentions]),
    ];
    return mentioned.some((inner) => this.opens(inner, distance));
  }
}
