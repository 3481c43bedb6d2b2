/** Random Python functions that acquire, use and mostly release, in the usual styles of checking. */
import { Random } from "../generate/random";

const PRELUDE = `import contextlib
import elsewhere
from cuda.bindings import driver, nvrtc, runtime


def check(result):
    if result[0].value:
        raise RuntimeError(int(result[0]))
    return result[1] if len(result) > 1 else None


def call(function, *arguments):
    return check(function(*arguments))


def must(status):
    if int(status) != 0:
        raise RuntimeError(int(status))


def validate(flag):
    if flag:
        raise ValueError("refused")

`;

const KINDS = [
  { acquire: "driver.cuMemAlloc(8)", use: "driver.cuMemsetD8($, 0, 8)", release: "driver.cuMemFree($)" },
  { acquire: "runtime.cudaMalloc(8)", use: "runtime.cudaMemset($, 0, 8)", release: "runtime.cudaFree($)" },
  { acquire: "driver.cuStreamCreate(0)", use: "driver.cuStreamSynchronize($)", release: "driver.cuStreamDestroy($)" },
  {
    acquire: "runtime.cudaEventCreate()",
    use: "runtime.cudaEventSynchronize($)",
    release: "runtime.cudaEventDestroy($)",
  },
  {
    acquire: 'nvrtc.nvrtcCreateProgram(b"", b"k", 0, [], [])',
    use: "nvrtc.nvrtcCompileProgram($, 0, [])",
    release: "nvrtc.nvrtcDestroyProgram($)",
  },
] as const;

type Kind = (typeof KINDS)[number];
interface Held {
  readonly name: string;
  readonly kind: Kind;
}
interface Place {
  readonly held: readonly Held[];
  readonly depth: number;
  readonly isInLoop: boolean;
}

const STYLES = ["wrapped", "passed", "must", "raise", "return", "assert", "indexed"] as const;
const MAX_DEPTH = 3;

class Writer {
  private readonly style: (typeof STYLES)[number];
  private readonly unit: string;
  private count = 0;

  constructor(private readonly random: Random) {
    this.style = random.pick(STYLES);
    this.unit = random.pick(["    ", "    ", "  ", "\t"]);
  }

  function(): string {
    const body = this.scope({ held: [], depth: 0, isInLoop: false });
    return ["def run(first, second, registry):", ...this.indent(['text = ""', ...body, "return text"]), ""].join("\n");
  }

  private indent(lines: readonly string[]): string[] {
    return lines.map((line) => this.unit + line);
  }

  private flag(): string {
    return this.random.pick(["first", "second", "not first", "not second"]);
  }

  private checked(call: string, target?: string): string[] {
    const assign = target ? `${target} = ` : "";
    const unpack = `${target ? `status, ${target}` : "status, *_"} = ${call}`;
    switch (this.style) {
      case "wrapped":
        return [`${assign}check(${call})`];
      case "passed":
        return [`${assign}call(${call.replace("(", ", ").replace(", )", ")")}`];
      case "must":
        return [unpack, "must(status)"];
      case "assert":
        return [unpack, "assert status == 0"];
      case "indexed":
        return [`result = ${call}`, "must(result[0])", ...(target ? [`${assign}result[1]`] : [])];
      default:
        return [
          unpack,
          "if status != 0:",
          this.unit + (this.style === "raise" ? "raise RuntimeError(int(status))" : "return None"),
        ];
    }
  }

  private release({ name, kind }: Held): string[] {
    const call = kind.release.replace("$", name);
    return this.random.chance(0.6) ? [call] : this.checked(call);
  }

  private steps(place: Place): string[] {
    return Array.from({ length: this.random.pick([1, 1, 2, 3]) }, () => this.step(place)).flat();
  }

  private earlyExit({ held, isInLoop }: Place): string[] {
    const exit = this.random.pick([
      "return text",
      'raise ValueError("early")',
      ...(isInLoop ? ["continue", "break"] : []),
    ]);
    const careful = /^r/.test(exit) && this.random.chance(0.5) ? held.slice(-1) : [];
    const releases = careful.map(({ name, kind }) => kind.release.replace("$", name));
    return [`if ${this.flag()}:`, ...this.indent([...releases, exit])];
  }

  private step(place: Place): string[] {
    const { random } = this;
    const inner = { ...place, depth: place.depth + 1 };
    const one = place.held.length > 0 ? random.pick(place.held) : undefined;
    const use = (): string[] => this.checked(one ? one.kind.use.replace("$", one.name) : "driver.cuCtxSynchronize()");
    const simple = [
      use,
      use,
      use,
      (): string[] => [`elsewhere.compute(${one && random.chance(0.3) ? one.name : ""})`],
      (): string[] => [
        "# The lines of this string must stay.",
        `text += ${random.pick(["", "f"])}"""one\n  two {first}\n\n# three"""`,
      ],
      (): string[] => [`validate(${this.flag()})`],
      (): string[] => this.earlyExit(place),
    ];
    const nested = [
      (): string[] => this.scope(inner),
      (): string[] => this.scope(inner),
      (): string[] => [`if ${this.flag()}:`, ...this.indent(this.steps(inner))],
      (): string[] => ["for _round in range(2):", ...this.indent(this.scope({ ...inner, held: [], isInLoop: true }))],
      (): string[] => [
        "try:",
        ...this.indent(this.scope({ ...inner, held: [] })),
        "except RuntimeError:",
        ...this.indent([random.pick(['text += "!"', "return None", "raise"])]),
      ],
      (): string[] => ["with contextlib.nullcontext():", ...this.indent(this.steps(inner))],
    ];
    return random.pick(place.depth < MAX_DEPTH ? [...simple, ...nested] : simple)();
  }

  private scope(place: Place): string[] {
    const { random } = this;
    const [one, other] = [0, 1].map((): Held => ({ name: `handle${this.count++}`, kind: random.pick(KINDS) })) as [
      Held,
      Held,
    ];
    const { name, kind } = one;
    const acquire = (held: Held): string[] => this.checked(held.kind.acquire, held.name);
    const work = (...more: Held[]): string[] => this.steps({ ...place, held: more });
    const condition = this.flag();
    const forms = [
      (): string[] => [...acquire(one), ...work(one), ...this.release(one)],
      (): string[] => [
        ...acquire(one),
        ...acquire(other),
        ...work(one, other),
        ...random
          .pick([
            [one, other],
            [other, one],
          ])
          .flatMap((held) => this.release(held)),
      ],
      (): string[] => [
        ...acquire(one),
        ...work(one),
        ...acquire(other),
        ...this.release(one),
        ...work(other),
        ...this.release(other),
      ],
      (): string[] => [...acquire(one), ...work(one)],
      (): string[] => [...acquire(one), ...work(one), `if ${condition}:`, ...this.indent(this.release(one))],
      (): string[] => [
        ...acquire(one),
        ...work(one),
        random.pick([`registry.append(${name})`, `elsewhere.adopt(${name})`]),
        ...work(),
      ],
      (): string[] => [
        ...acquire(one),
        ...work(one),
        `if ${condition}:`,
        this.unit + `return text, ${name}`,
        ...this.release(one),
      ],
      (): string[] => [
        ...acquire(one),
        "try:",
        ...this.indent(work()),
        "finally:",
        this.unit + kind.release.replace("$", name),
      ],
      (): string[] => [
        `${name} = None`,
        `if ${condition}:`,
        ...this.indent(acquire(one)),
        ...work(),
        `if ${random.pick([condition, `${name} is not None`])}:`,
        ...this.indent(this.release(one)),
      ],
      (): string[] => [
        `${name}s = []`,
        "for _index in range(2):",
        ...this.indent([...acquire(one), `${name}s.append(${name})`]),
        ...work(),
        `for ${name} in ${name}s:`,
        ...this.indent(this.release(one)),
      ],
      (): string[] => [
        ...this.checked("driver.cuCtxGetCurrent()", name),
        `if int(${name}) == 0:`,
        ...this.indent(this.checked("driver.cuCtxCreate(None, 0, 0)", name)),
        ...this.checked("driver.cuCtxSynchronize()"),
      ],
      (): string[] => [...this.checked("driver.cuCtxPushCurrent(None)"), ...work(), "driver.cuCtxPopCurrent()"],
      (): string[] => [
        ...this.checked("runtime.cudaGetDevice()", name),
        ...this.checked("runtime.cudaSetDevice(1)"),
        ...this.checked("driver.cuCtxSynchronize()"),
        ...this.checked(`runtime.cudaSetDevice(${name})`),
      ],
    ];
    return random.pick(forms)();
  }
}

export function randomPython(seed: number): string {
  const random = new Random(seed);
  const text = `${PRELUDE}\n${new Writer(random).function()}`;
  return random.chance(0.15) ? text.replaceAll("\n", "\r\n") : text;
}
