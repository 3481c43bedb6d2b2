import { extentsOf, kernelsOf, launchesIn, type Launch } from "../../../analysis/api/database";
import { DYNAMIC_SHARED_MEMORY } from "../../../analysis/api/models";
import { lex, type Span } from "../../../analysis/api/syntax";
import { launchesOrCalls, reading, type Source } from "../../common/expressions";
import type { Report, Rule } from "../../rule";
import { invalidDriverLaunches } from "./driver";
import { brokenLimit } from "./limits";

interface Fault {
  readonly message: string;
  readonly span: Span;
  readonly note: string;
}

function invalidExtent(source: Source, launch: Launch): Fault | undefined {
  const [grid = [], block = []] = [launch.grid, launch.block].map((part) => extentsOf(source, part));
  const zero = [...grid, ...block].find((extent) => source.isLiteralZero(extent));
  const fault = zero
    ? { extent: zero, message: "an extent is zero" }
    : brokenLimit(grid, block, (extent) => source.constant(extent));
  return fault && { message: fault.message, span: source.span(fault.extent), note: "The extent is given here" };
}

/** A kernel that has arms for template arguments or builds may use its shared memory in only some of them. */
function missingSharedMemory(source: Source, launch: Launch): Fault | undefined {
  if ((launch.sharedBytes && source.text(launch.sharedBytes) !== "0") || source.words(launch.kernel).includes("<"))
    return undefined;
  const [kernel, ...others] = kernelsOf(source, launch);
  if (!kernel?.mentions.has("extern") || others.length > 0) return undefined;
  const tokens = lex(source.project.files.textAround(kernel), kernel.body);
  const name = DYNAMIC_SHARED_MEMORY.exec(tokens.map(({ text }) => text).join(" "))?.[1];
  const isIndexed = tokens.filter(({ text }, at) => text === name && tokens[at + 1]?.text === "[").length > 1;
  if (!isIndexed || tokens.some(({ kind, text }) => kind === "directive" && /^#\s*if/.test(text))) return undefined;
  const message = `it gets no dynamic shared memory for \`${name}\``;
  return { message, span: kernel.nameSpan, note: `\`${name}\` has the size that the launch gives it` };
}

function check(source: Source): Report[] {
  return launchesIn(source).flatMap((launch) => {
    const fault = invalidExtent(source, launch) ?? missingSharedMemory(source, launch);
    if (!fault) return [];
    return {
      span: launch.node.span,
      symbol: launch.name,
      message: `${launch.name} cannot run: ${fault.message}`,
      trace: [{ span: fault.span, message: fault.note }],
    };
  });
}

export const invalidLaunch: Rule = {
  id: "invalid-launch",
  severity: "error",
  summary: "A launch breaks a limit, or leaves out the shared memory that its kernel needs.",
  isMildInTests: true,
  check(code) {
    code.in("cpp").cfgs(reading(check), launchesOrCalls);
    code.cfgs(invalidDriverLaunches);
  },
};
