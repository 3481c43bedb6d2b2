/** The catalog rows that a project's configuration adds. */
import type { OwnResource, Settings } from "../base/settings";
import { CXX } from "./language";
import { LIBRARIES } from "./libraries";
import type { ApiFunction } from "./lookup";
import type { Library, ResourceKind } from "./types";

/** A function that keeps its handles may be given this many. */
const MAX_ARGUMENTS = 64;

const CONFIGURED: Library = {
  name: "configured",
  functions: /^$/,
  headers: [],
  hasOpaqueResult: true,
  resources: [],
};

export function lastName(qualified: string): string {
  return qualified.split(/::|\./).at(-1) ?? "";
}

function kindOf({ name, acquire, release }: OwnResource): ResourceKind {
  return {
    id: `configured ${name}`,
    noun: name,
    type: "",
    representation: "opaque",
    livesInContext: false,
    acquire: acquire.map(({ function: call, handle }) =>
      handle === "result"
        ? { name: lastName(call), via: "result" }
        : { name: lastName(call), via: "out", argument: handle - 1 },
    ),
    release: release.map(({ function: call, handle }) => ({
      name: lastName(call),
      argument: handle - 1,
      arity: "unknown",
    })),
  };
}

export class ConfiguredFunctions {
  /** By the name as it is configured, with its last qualifier. */
  private readonly rows = new Map<string, ApiFunction>();
  private readonly byLastName = new Map<string, ApiFunction>();
  private readonly kinds = new Map(
    [...LIBRARIES, CXX].flatMap(({ resources }) => resources.map((kind) => [kind.id, kind])),
  );

  constructor({ resources, keeps, borrows }: Settings) {
    for (const resource of resources) {
      const kind = kindOf(resource);
      this.kinds.set(kind.id, kind);
      kind.acquire.forEach((call, at) =>
        this.row(resource.acquire[at]?.function ?? call.name, CONFIGURED).acquires.push({ kind, call }),
      );
      kind.release.forEach((call, at) =>
        this.row(resource.release[at]?.function ?? call.name, CONFIGURED).releases.push({ kind, call }),
      );
    }
    // These two say nothing of CUDA, so a call of them does not make a function one that uses it.
    for (const name of keeps) this.row(name, CXX).keeps.push(...Array<number>(MAX_ARGUMENTS).keys());
    for (const name of borrows) this.row(name, CXX);
  }

  /** `scopes` are the classes and namespaces that the callee may be in. */
  find(name: string, scopes: readonly string[]): ApiFunction | undefined {
    if (!this.byLastName.has(name)) return undefined;
    return [...scopes.map((scope) => `${scope}::${name}`), name].map((key) => this.rows.get(key)).find(Boolean);
  }

  /** One that a call of this name may be, wherever it stands. */
  named(name: string): ApiFunction | undefined {
    return this.byLastName.get(name);
  }

  /** A configured kind, or one of the catalog. */
  resourceKind(id: string): ResourceKind | undefined {
    return this.kinds.get(id);
  }

  private row(qualified: string, library: Library): ApiFunction {
    const key = qualified.split(/::|\./).filter(Boolean).slice(-2).join("::");
    const row = this.rows.get(key) ?? { name: lastName(qualified), library, acquires: [], releases: [], keeps: [] };
    this.rows.set(key, row);
    if (!this.byLastName.has(row.name)) this.byLastName.set(row.name, row);
    return row;
  }
}
