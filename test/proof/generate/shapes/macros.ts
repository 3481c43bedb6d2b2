/** Code inside the arguments of macros. The unseen ones are in runtime/unseen_macros.h. */
import { macro } from "../checks";
import { DEVICE_MEMORY } from "../resources";
import { acquireAndUse, wholeLife, type Shape } from "./shape";

const STATEMENT = /^(?:[A-Z]+_(?:CHECK|TRY|MUST|GOTO)|cu\w+)\(.*\);$/;

export const callInMacro: Shape = {
  name: "call_in_macro",
  step({ body, seed }) {
    const isSeen = body.random.chance(0.4);
    const timed = isSeen ? `PROFILED_${seed}` : "TIMED";
    const traced = isSeen ? `LOGGED_${seed}` : "TRACED";
    if (isSeen)
      body.preamble.push(`#define ${timed}(step) do { step; } while (0)`, `#define ${traced}(call) (call)`, "");
    if (body.random.chance(0.4)) {
      body.write(`${timed}({`, ...wholeLife(body), "});");
      return;
    }
    const wrap = body.random.pick([
      (line: string) => `${timed}(${line.slice(0, -1)});`,
      (line: string) => `IN_RANGE("set-up", ${line.slice(0, -1)});`,
      (line: string) => line.replace(/\bcu\w+\(.*?\)(?=(?:, result, cleanup)?\);$)/, `${traced}($&)`),
    ]);
    const lines = body.collect(() => acquireAndUse(body));
    body.write(...lines.map((line) => (STATEMENT.test(line) && body.random.chance(0.7) ? wrap(line) : line)));
  },
};

export const castInMacro: Shape = {
  name: "cast_in_macro",
  inC: "never",
  step({ body }) {
    const cast = body.random.pick([
      ...Array<string>(4).fill("const_cast<float*>(@source)"),
      "const_cast<float*>(@source + 1)",
      "const_cast<void*>(static_cast<const void*>(@source))",
      "TRACED(const_cast<float*>(@source))",
    ]);
    const copy = `cudaMemcpy($, ${cast}, BYTES, cudaMemcpyHostToDevice)`;
    acquireAndUse(body, { ...DEVICE_MEMORY, use: [copy, copy, copy, `TRACED(${copy})`] });
  },
};

export const lambdaInMacro: Shape = {
  name: "lambda_in_macro",
  inC: "never",
  inConstructor: "never",
  surround({ body }, { lines: [head = "", ...rest], driver }) {
    const opening = body.random.pick(["DISPATCH(", 'DISPATCH_NAMED("batch", ']);
    const type = head.slice(0, head.indexOf(" "));
    return { lines: [head, `return ${opening}[&]() -> ${type} {`, ...rest.slice(0, -1), "});", "}"], driver };
  },
};

export const retryInMacro: Shape = {
  name: "retry_in_macro",
  handlings: ["throw", "return", "die"],
  needsReview: true,
  step({ body, seed }) {
    const { random, style } = body;
    const name = `${random.pick(["RETRY", "WITH_ROOM", "GPU_CALL"])}_${seed}`;
    const check = style.handling === "die" ? "CUDA_MUST" : body.throws ? "CUDA_CHECK" : "CUDA_TRY";
    const remedy = random.pick(["cudaDeviceSynchronize();", "library_trim();", "(void)cudaGetLastError();"]);
    const statements = random.pick([
      ["if ((call) != cudaSuccess) {", `  ${remedy}`, `  ${check}(call);`, "}"],
      ["if ((call) == cudaSuccess) break;", remedy, `${check}(call);`],
      ["cudaError_t last_ = (call);", "if (last_) {", `  ${remedy}`, "  last_ = (call);", "}", `${check}(last_);`],
    ]);
    body.preamble.push(...macro(`${name}(call)`, statements).split("\n"));
    const lines = body.collect(() => acquireAndUse(body, DEVICE_MEMORY));
    body.write(...lines.map((line) => line.replace(/^CUDA_\w+(?=\(cudaMalloc)/, name)));
  },
};
