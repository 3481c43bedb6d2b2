/** A launch through the driver, in C++ or Python, which takes each extent as an argument of its own. */
import type { CfgContext } from "../../../analysis/api/database";
import { cudaApiOf, isCall } from "../../../analysis/api/ir";
import { constantIn } from "../../common/bound-calls";
import type { Report } from "../../rule";
import { brokenLimit } from "./limits";

const DIMENSIONS = 3;

export function invalidDriverLaunches({ cfg }: CfgContext): Report[] {
  return cfg.nodes.filter(isCall).flatMap((node) => {
    const { span, instruction } = node;
    const { grid, block } = cudaApiOf(node)?.roles ?? {};
    if (grid === undefined || block !== grid + DIMENSIONS) return [];
    const [blocks = [], threads = []] = [grid, block].map((at) => instruction.arguments.slice(at, at + DIMENSIONS));
    const fault = brokenLimit(blocks, threads, constantIn);
    const trace = [{ span, message: "The extents are given here" }];
    return fault ? { span, symbol: instruction.name, message: `The kernel cannot run: ${fault.message}`, trace } : [];
  });
}
