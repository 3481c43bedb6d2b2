/** What a file is for, by its path in the project. */
import { definesMain, type Project } from "../../analysis/api/database";

const TEST_FOLDER = /(?:^|\/)(?:(?:\w+[-_])?(?:unit)?tests?|testing|bench(?:es|s|marks?)?|perf)\//i;
/** As `test_copy.py`, `copy_test.cu`, `test.cu` and `CopyBenchmark.cpp`. */
const TEST_FILE =
  /\/(?:(?:test|bench(?:mark)?)(?:[-_][^/]*|s?\.\w+)|[^/]*(?:[-_.](?:unit)?tests?|[-_]bench(?:mark)?|[a-z](?:Tests?|Benchmark))\.\w+)$/;
const EXAMPLE_FOLDER = /(?:^|\/)(?:(?:\w+[-_])?(?:examples?|samples|demos?)|sample|tutorials?)\//i;
/** These hold libraries too. */
const TOOL_FOLDER = /(?:^|\/)(?:tools?|scripts|dev)\//i;

/** `test` includes benchmarks, and `example` tools that run once. */
export function purposeOf(project: Project, path: string): "test" | "example" | "product" {
  const relative = path.startsWith(project.root) ? path.slice(project.root.length) : "";
  if (TEST_FOLDER.test(relative)) return "test";
  const isTool =
    TOOL_FOLDER.test(relative) && (definesMain(project, path) || !project.frontEnd(path).language.hasPreprocessor);
  return isTool || EXAMPLE_FOLDER.test(relative) || TEST_FILE.test(relative) ? "example" : "product";
}
