import { PATH_RULES, testFindings } from "../../../../test/support/rule-cases";

function source(definition: string, test: string, mark = ""): string {
  return `${definition}
void* take() {
  void* block;
  OR_THROW(cudaMalloc(&block, 8)); ${mark}
${test}
  OR_THROW(cudaMemset(block, 0, 8));
#endif
  return block;
}`;
}

const LOST = "// expect: leak-on-error";

testFindings(PATH_RULES, {
  "quiet in an arm that the file's own constant switches off": source("#define FILL 0", "#if FILL > 0"),
  "quiet in an arm for a name that is surely defined": source("#define FILL 0", "#ifndef FILL"),
  "an arm that the constant switches on": source("#define FILL 2", "#if FILL == 2", LOST),
  "a zero is still defined": source("#define FILL 0", "#if defined(FILL)", LOST),
  "a default that the build may override": source("#ifndef FILL\n#define FILL 0\n#endif", "#if FILL", LOST),
  "a constant that depends on the build": source("#if FAST\n#define FILL 0\n#endif", "#if FILL", LOST),
});
