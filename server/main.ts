#!/usr/bin/env node
import { runProgram } from "./cli/program";

// A reader such as `head` may close the pipe early. That is its choice, not a failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

// Not process.exit(), which would cut off output that a pipe has not taken yet.
void runProgram(process.argv).then((status) => (process.exitCode = status));
