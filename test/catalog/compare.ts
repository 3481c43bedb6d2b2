import { catalogName } from "../../analysis/models/dialects/spelling";
import type {
  Acquisition,
  CallRow,
  Library,
  Release,
  ResourceKind,
  Role,
  StateKind,
} from "../../analysis/models/types";
import type { Declaration, Declarations } from "./declarations";

/** Calls that look as if they needed a row, and why they have none. */
export interface Exemption {
  readonly calls: RegExp;
  readonly reason: string;
}

/** The words with which a name says that its call begins or ends something. */
const LIFETIME_WORDS = new Set(
  `create destroy alloc malloc calloc free open close register unregister deregister load unload retain release import
   instantiate clone map unmap reserve bind unbind connect disconnect attach detach push pop init finalize shutdown`.split(
    /\s+/,
  ),
);

/** Headers spell some handles without their typedef. */
const SPELLINGS: Readonly<Record<string, string>> = {
  "cudaGraphicsResource**": "cudaGraphicsResource_t*",
  "hipGraphicsResource**": "hipGraphicsResource_t*",
  "hipArray*": "hipArray_t",
  "hipArray**": "hipArray_t*",
  hipDeviceptr_t: "void*",
  "hipDeviceptr_t*": "void**",
};

const MEMORY = /^void\*$|deviceptr$|Array_(?:const_)?t$|PitchedPtr$/;
const ROLE_TYPES: Readonly<Record<Role, RegExp>> = {
  destination: MEMORY,
  source: MEMORY,
  symbol: MEMORY,
  value: /^(?:int|unsigned\w+)$/,
  byteCount: /^size_t$/,
  elementCount: /^size_t$/,
  width: /^size_t$/,
  height: /^size_t$/,
  direction: /MemcpyKind$/,
  stream: /stream(?:_t)?$/i,
  event: /event(?:_t)?$/i,
  kernel: /^void\*$|function(?:_t)?$|kernel(?:_t)?$/i,
  grid: /^(?:dim3|unsignedint)$/,
  block: /^(?:dim3|unsignedint)$/,
  sharedBytes: /^(?:size_t|unsignedint)$/,
  kernelArguments: /^void\*\*$/,
  parameters: /(?:Parms|MEMCPY\w+|Config(?:_t)?)\*$/,
  attribute: /attribute$/i,
};

/** What a row expects of one function; `fault` says what is wrong with a signature. */
interface Claim {
  readonly name: string;
  readonly undeclared?: boolean;
  readonly fault: (signature: Declaration) => string | undefined;
}

/**
 * Where the catalog and the headers of one library disagree, a sentence each. The library's calls may stand in any
 * library's rows, as the driver's do in kinds that it shares with the runtime.
 */
export function compareWithHeaders(
  library: Library,
  catalog: readonly Library[],
  declarations: Declarations,
  exemptions: readonly Exemption[],
): string[] {
  const claims = catalog
    .flatMap((each) => claimsOf(each, declarations))
    .filter(({ name }) => library.functions.test(name));
  const listed = new Set(claims.map(({ name }) => name));
  const missing = [...declarations.keys()].filter(
    (name) =>
      library.functions.test(name) &&
      !listed.has(catalogName(name)) &&
      concernsLifetime(name) &&
      !exemptions.some(({ calls }) => calls.test(name)),
  );
  return [
    ...[...claims, ...(library.calls ?? []).flatMap((row) => [...roleClaims(row), ...storeClaims(row)])].flatMap(
      (claim) => judge(claim, signaturesOf(claim.name, declarations)),
    ),
    ...missing.map((name) => `${name} has neither a row nor an exemption`),
  ];
}

/** Some headers declare only a function's versions. */
function signaturesOf(name: string, declarations: Declarations): readonly Declaration[] {
  return (
    declarations.get(name) ?? [...declarations].flatMap(([other, all]) => (catalogName(other) === name ? all : []))
  );
}

function concernsLifetime(name: string): boolean {
  const words = name.match(/[A-Z]?[a-z]+/g) ?? [];
  return words.some((word) => LIFETIME_WORDS.has(word.toLowerCase()));
}

function judge({ name, undeclared, fault }: Claim, signatures: readonly Declaration[]): string[] {
  if (signatures.length === 0) return undeclared ? [] : [`${name} is not declared`];
  const faults = signatures.map(fault);
  return faults.includes(undefined) ? [] : [`${name}: ${faults[0] ?? ""}`];
}

function claimsOf(library: Library, declarations: Declarations): Claim[] {
  return [
    ...library.resources.flatMap((kind) => [
      ...kind.acquire.map((call) => acquisitionClaim(kind, call, declarations)),
      ...kind.release.map((call) => releaseClaim(kind, call)),
    ]),
    ...(library.states ?? []).flatMap(stateClaims),
    ...(library.errorStrings ?? []).map(({ name, argument }) => ({ name, fault: takes(argument, "char**") })),
    ...(library.keepers ?? []).map(({ name, argument }) => ({ name, fault: takes(argument, /./) })),
    ...(library.parts ?? []).map(({ name, from, to }) => ({ name, fault: all([takes(from, /./), takes(to, /\*$/)]) })),
    // A teardown has no argument to get wrong, and the list keeps names that CUDA has removed.
    ...(library.teardowns ?? []).map((name) => ({
      name,
      undeclared: name === "cudaThreadExit",
      fault: () => undefined,
    })),
  ];
}

function acquisitionClaim(kind: ResourceKind, call: Acquisition, declarations: Declarations): Claim {
  const type = call.handle?.type ?? kind.type;
  const handleFault: Claim["fault"] =
    call.via === "result"
      ? ({ returns }) => (returns.includes("*") ? undefined : `returns ${returns}, not a pointer`)
      : takes(call.argument ?? -1, call.via === "subject" && !call.byAddress ? type : `${type}*`);
  const release = kind.release.find(({ name }) => name === call.releasedBy) ?? kind.release[0];
  const releaseSignature = release && declarations.get(release.name)?.[0];
  const repeated = releaseSignature?.parameters.filter((_, index) => index !== release?.argument) ?? [];
  return {
    ...call,
    fault: (signature) =>
      [handleFault, ...repeated.map((each, index) => takes(call.repeats?.[index] ?? -1, each))]
        .map((fault) => fault(signature))
        .find((fault) => fault !== undefined),
  };
}

function releaseClaim(kind: ResourceKind, call: Release): Claim {
  const handleFault = takes(call.argument, (call.type ?? kind.type) + (call.byAddress ? "*" : ""));
  const arity = call.arity ?? 1;
  return {
    ...call,
    fault: (signature) =>
      signature.parameters.length === arity
        ? handleFault(signature)
        : `takes ${signature.parameters.length} arguments, not ${arity}`,
  };
}

function roleClaims({ names, roles }: CallRow): Claim[] {
  if (names instanceof RegExp || !roles) return [];
  const faults = Object.entries(roles).map(([role, argument]) => takes(argument, ROLE_TYPES[role as Role]));
  return names.map((name) => ({ name, fault: all(faults) }));
}

/** What is stored is a pointer or a handle, and no number. */
function storeClaims({ names, stores }: CallRow): Claim[] {
  if (names instanceof RegExp || !stores) return [];
  const fault = all(stores.values.map((argument) => takes(argument, /\*$|^(?!size_t$|u?int\d+_t$)\w+_t$|^CU[a-z]/)));
  return names.map((name) => ({ name, fault }));
}

function all(faults: readonly Claim["fault"][]): Claim["fault"] {
  return (signature) => faults.map((fault) => fault(signature)).find(Boolean);
}

function stateClaims(state: StateKind): Claim[] {
  if (state.shape === "bracket") {
    const fault = state.subject === undefined ? () => undefined : takes(state.subject, /./);
    return [...state.open, ...state.close].map((name) => ({ name, fault }));
  }
  return [
    ...[...state.get, ...(state.exchange ?? [])].map(({ name, argument }) => ({ name, fault: takes(argument, /\*$/) })),
    ...state.set.map(({ name, argument }) => ({ name, fault: takes(argument, /[^*]$/) })),
  ];
}

function takes(argument: number, expected: string | RegExp): Claim["fault"] {
  return ({ parameters }) => {
    const spelled = parameters[argument];
    if (spelled === undefined) return `has no argument ${argument}, where ${String(expected)} is expected`;
    const type = SPELLINGS[spelled] ?? spelled;
    const fits = typeof expected === "string" ? type === expected : expected.test(type);
    return fits ? undefined : `argument ${argument} is ${type}, not ${String(expected)}`;
  };
}
