// Checks the examples. They are faulty on purpose, so status 1, "there are findings", is success here.
import { spawnSync } from "node:child_process";

const { status } = spawnSync(process.execPath, ["dist/cuda-hygiene.js", "check", "examples"], { stdio: "inherit" });
if (status === 1) console.log("\nTo see the repairs: node dist/cuda-hygiene.js check examples --diff");
process.exitCode = status === 1 ? 0 : 1;
