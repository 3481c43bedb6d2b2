import type { Random } from "./random";
import { APIS, PARAMETERS, type Api, type Resource } from "./resources";
import { spell, type Style } from "./style";

export interface Variable {
  readonly name: string;
  readonly resource: Resource;
  /** Acquired only under this condition. */
  readonly condition?: string;
}

/** Something that the function owes at this point: a release, or a restore. */
export interface Debt {
  /** Unchecked statements that pay it. With `maybe`, they must cope with nothing having been acquired. */
  readonly pay: (maybe: boolean) => string[];
  /** Present for a single handle. */
  readonly variable?: Variable;
}

const MACROS = { throw: "CHECK", catch: "CHECK", twice: "ENSURE", return: "TRY", goto: "GOTO", die: "MUST" } as const;

/** The text of a function body as it grows, with what the function owes so far. It knows how its style fails and leaves. */
export class Body {
  readonly lines: string[] = [];
  /** Declarations that must precede every jump, or the try block. */
  readonly hoisted: string[] = [];
  readonly debts: Debt[] = [];
  /** What the clean-up label, or the catch block, may have to pay. */
  readonly centralDebts: Debt[] = [];
  readonly includes = new Set<string>();
  readonly exitConditions = new Set<string>();
  /** A constructor's member declarations. */
  readonly members: string[] = [];
  /** Macros and helpers, which go above the function or class. */
  readonly preamble: string[] = [];
  /** The handle that goes to the caller in the end. */
  handedOver?: Debt;
  /** The value of an early return. */
  earlyResult = "0";
  private readonly parameters = new Set<string>();
  private readonly names = new Set<string>();

  constructor(
    readonly random: Random,
    readonly style: Style,
    readonly isConstructor: boolean,
  ) {}

  get cleansUpCentrally(): boolean {
    return this.style.handling === "goto" || this.style.handling === "catch";
  }

  get throws(): boolean {
    return this.isConstructor || ["throw", "twice", "catch"].includes(this.style.handling);
  }

  write(...lines: string[]): void {
    this.lines.push(...lines);
  }

  /** Gives the lines that `write` adds, in place of keeping them. */
  collect(write: () => void): string[] {
    const start = this.lines.length;
    write();
    return this.lines.splice(start);
  }

  slips(): boolean {
    return this.random.chance(this.style.sloppiness);
  }

  freshName(stem: string, isMember = false): string {
    let name = stem;
    for (let number = 2; this.names.has(name); number++) name = `${stem}${number}`;
    this.names.add(name);
    return spell(name, this.style) + (isMember ? "_" : "");
  }

  nullOf(resource: Resource): string {
    return resource.isInteger ? "0" : this.style.null;
  }

  /** Fills in a template of `Resource`, and notes the parameters that it uses. */
  fill(template: string, handle = ""): string {
    return template
      .replace("$address", this.style.isC ? "(void**)&$" : "&$")
      .replace("$null", this.style.null)
      .replaceAll("$", handle)
      .replace(/@(\w+)/g, (_, name: string) => {
        this.parameters.add(name);
        return name;
      });
  }

  /** The parameters in use, as declared and as the driver passes them. */
  signature(): { declarations: string[]; arguments: string[] } {
    const used = Object.entries(PARAMETERS).filter(([name]) => this.parameters.has(name));
    return {
      declarations: used.map(([name, [type]]) => `${type} ${name}`),
      arguments: used.map(([, [, argument]]) => argument),
    };
  }

  declare(declaration: string, isMember = false): void {
    (isMember ? this.members : this.cleansUpCentrally ? this.hoisted : this.lines).push(declaration);
  }

  owe(debt: Debt): void {
    this.debts.push(debt);
    this.centralDebts.push(debt);
  }

  settle(debt: Debt): void {
    this.debts.splice(this.debts.indexOf(debt), 1);
  }

  /** Statements that pay the debts, last first; a slip forgets one. */
  payments(debts: readonly Debt[], maybe: boolean): string[] {
    const forgotten = debts.length > 0 && this.slips() ? this.random.pick(debts) : undefined;
    return debts.toReversed().flatMap((debt) => (debt === forgotten ? [] : debt.pay(maybe)));
  }

  /** Writes a call whose failure is dealt with in the function's style. */
  check(api: Api, call: string): void {
    const { handling } = this.style;
    if (handling === "manual") this.checkByHand(api, call);
    else if (handling !== "goto") this.write(`${api}_${MACROS[handling]}(${call});`);
    else if (this.random.chance(this.style.sloppiness / 2)) this.write(`${api}_TRY(${call});`);
    else this.write(`${api}_GOTO(${call}, result, cleanup);`);
  }

  /** Writes a release or a restore, checked if the author does that. */
  undo(api: Api, call: string, unchecked = call): void {
    const isChecked = this.style.checksReleases && !this.cleansUpCentrally && this.style.handling !== "manual";
    if (isChecked) this.check(api, call);
    else this.write(`${unchecked};`);
  }

  /** Writes a way out under the condition, which no failed call causes. */
  leaveIf(condition: string): void {
    const throwing = this.isConstructor || (this.throws && this.random.chance(0.4));
    const exit = throwing ? 'throw std::invalid_argument("unsupported request");' : `return ${this.earlyResult};`;
    if (this.style.handling === "goto" && !this.slips()) this.when(condition, ["goto cleanup;"]);
    else if (this.style.handling === "catch" && throwing) this.when(condition, [exit]);
    else this.when(condition, [...this.payments(this.debts, false), exit]);
  }

  when(condition: string, statements: readonly string[]): void {
    if (statements.length === 1 && this.random.chance(0.6)) this.write(`if (${condition}) ${statements.join("")}`);
    else this.write(`if (${condition}) {`, ...statements, "}");
  }

  private checkByHand(api: Api, call: string): void {
    const { type, success } = APIS[api];
    const payments = this.payments(this.debts, false);
    const exit = (code: string): string =>
      this.throws ? 'throw std::runtime_error("set-up failed");' : `return ${code};`;
    if (this.random.chance(0.5)) {
      this.when(`${call} != ${success}`, [...payments, exit("-1")]);
      return;
    }
    const status = { CUDA: "err", CU: "res", CUBLAS: "status" }[api];
    if (!this.hoisted.includes(`${type} ${status};`)) this.hoisted.push(`${type} ${status};`);
    this.write(`${status} = ${call};`);
    this.when(this.random.chance(0.8) ? `${status} != ${success}` : status, [...payments, exit(`(int)${status}`)]);
  }
}
