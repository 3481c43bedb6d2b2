/** Finds what a check macro does on failure by executing one use of it, exactly as a function's would be. */
import type { Span } from "../base/source";
import { Unreadable } from "../base/unreadable";
import type { Checker } from "../engine/checker";
import { truthOf } from "../engine/constraints";
import { execute } from "../engine/executor";
import { createContext } from "../engine/summarize";
import { isStatusValue } from "../engine/symbolic-values";
import { eventsSince, type TraceEvent } from "../engine/trace";
import { lowerFunction } from "../frontends/cpp/lower/function";
import { Expander } from "../frontends/cpp/preprocess/expand";
import { normalise } from "../frontends/cpp/preprocess/normalise";
import type { Cfg, Node } from "../ir/cfg";
import { placeIn, valuesIn } from "../ir/search";
import { PLAIN_STATUS_CALL } from "../models/usage";
import type { Macro } from "../syntax/directives";
import { FunctionSyntax } from "../syntax/function-syntax";
import { lex } from "../syntax/lexer";
import { outlineOfMacro } from "../syntax/macro-outline";
import { place } from "../syntax/placed-token";
import type { Project } from "./project";

export type Ending = "throw" | "return" | "goto" | "terminate" | "continue";

export interface Probe {
  readonly endings: readonly Ending[];
  /** The `throw`, `return`, `goto` or call that decides. */
  readonly places: readonly Span[];
  /** The variables that it names and does not declare. */
  readonly needs: ReadonlySet<string>;
  /** Those that it declares, which would hide a namesake in its argument. */
  readonly declares: ReadonlySet<string>;
}

function innermost(step: TraceEvent): TraceEvent {
  const inner = step.inner?.at(-1);
  return inner ? innermost(inner) : step;
}

/** `given` are the names that stand for its other arguments. */
function variablesOf({ nodes, syntax: { tokens } }: Cfg, given: readonly string[]): Pick<Probe, "needs" | "declares"> {
  const [needs, declares] = [new Set<string>(), new Set<string>()];
  const unqualified = new Set(tokens.flatMap(({ text }, at) => (tokens[at - 1]?.text === "::" ? [] : text)));
  for (const { instruction } of nodes) {
    const written = instruction.kind === "assign" ? [instruction.target] : [];
    for (const one of [...written, ...valuesIn(instruction).map(placeIn)]) {
      if (one?.kind === "global" && unqualified.has(one.name) && !given.includes(one.name)) needs.add(one.name);
      if (one?.kind === "variable" && one.variable.declaration) declares.add(one.variable.name);
    }
  }
  return { needs, declares };
}

/** Undefined if the macro does not look at the status of its first argument. */
export function probeCheck(project: Project, path: string, offset: number, macro: Macro): Probe | undefined {
  const own = outlineOfMacro(macro);
  if (!own || !macro.parameters?.length) return undefined;
  const others = macro.parameters.slice(1, macro.variadic ? -1 : undefined).map((_, at) => `probe${at}`);
  const labels = others.map((label) => `${label}: return;`).join(" ");
  const use = `{ ${macro.name}(${[PLAIN_STATUS_CALL, ...others].join()}); return; ${labels} }`;
  const endings = new Map<Ending, Span | undefined>();
  let variables: Pick<Probe, "needs" | "declares">;
  let isTested = false;
  try {
    const expander = new Expander((name) => (name === macro.name ? macro : project.macros.lookup(path, name, offset)));
    const tokens = normalise(expander.expand(lex(use).map((token) => place(path, token))), false);
    const syntax = new FunctionSyntax(tokens, project.parsers.cpp.parseBlock(tokens));
    const cfg = lowerFunction({ ...own, parameters: [], span: { ...own.span, path } }, syntax, project.symbols);
    variables = variablesOf(cfg, others);
    const spelled = (node: Node | undefined): Span | undefined => {
      const token = node?.syntax && syntax.token(node.syntax.first);
      return token?.macro ? token.spelled : undefined;
    };
    const watcher: Checker = {
      name: "probe",
      preNode: (_, state, node) => {
        isTested ||= [...state.constraints.values()].some(
          ({ symbolic }) => isStatusValue(symbolic) && truthOf(state, symbolic) !== undefined,
        );
        const { instruction, syntax: statement } = node;
        // A label that the macro names itself is not in the probe, nor a loop for it to leave.
        const isStray =
          instruction.kind === "goto"
            ? !others.includes(instruction.label)
            : /^(?:break|continue)_/.test(statement?.type ?? "");
        if (isStray && state.hasFailed && instruction.kind !== "skip") endings.set("goto", spelled(node));
        else if (instruction.kind === "terminate" && !endings.has("goto")) endings.set("terminate", spelled(node));
      },
    };
    const execution = execute(createContext(cfg, project.summaryProvider, { watcher }));
    if (execution.isOutOfBudget) return undefined;
    for (const { state, by } of execution.endings) {
      const steps = eventsSince(state.trace, 0);
      const step = steps.find(({ kind }) => kind === "jumps") ?? steps.at(-1);
      if (!step || !steps.some(({ kind }) => kind === "fails")) continue;
      const where = step.inner ? innermost(step).span : spelled(step.node);
      endings.set(by === "throw" ? "throw" : step.kind === "jumps" ? "goto" : where ? "return" : "continue", where);
    }
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
  if (!isTested) return undefined;
  // No path with the failure comes out: a function that the macro calls has ended the process.
  if (endings.size === 0) endings.set("terminate", undefined);
  const places = [...endings.values()].filter((span) => span !== undefined);
  return { endings: [...endings.keys()], places, ...variables };
}
