import { testFindings, testFixes } from "../../../test/support/rule-cases";

testFindings(["signed-size"], {
  "a signed parameter": `
    void plan(CUlaunchConfig& config, int64_t bytes) { config.sharedMemBytes = bytes; } // expect: signed-size`,
  "quiet for an unsigned one": `
    void plan(CUlaunchConfig& config, unsigned int bytes) { config.sharedMemBytes = bytes; }`,
  "quiet if a negative size is refused": `
    void plan(CUlaunchConfig& config, int bytes) { if (bytes < 0) abort(); config.sharedMemBytes = bytes; }`,
});

testFixes({
  "takes the field's type": [
    `void plan(CUlaunchConfig& c, const int bytes) { c.sharedMemBytes = bytes; }`,
    `void plan(CUlaunchConfig& c, const unsigned int bytes) { c.sharedMemBytes = bytes; }`,
  ],
  "declines if it is declared apart": [
    `void plan(CUlaunchConfig& c, int bytes);
void plan(CUlaunchConfig& c, int bytes) { c.sharedMemBytes = bytes; }`,
  ],
});
