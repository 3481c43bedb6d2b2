/** The C++ standard that a file is built with, at the least. */
import { posix } from "node:path";
import { perProject, type Project } from "../../analysis/api/database";

const BUILD_FILES = ["CMakeLists.txt", "meson.build", "Makefile", "setup.py"];
const NAMES_STANDARD = /(?:(?:CXX|CUDA|HIP)_STANDARD\s+"?|(?:cxx|cuda)_std_|std[=: ]+(?:c|gnu)\+\+)(\d\d)\b/g;
const NEEDS_CPP17 = /\bif\s+constexpr\b|\bstd::(?:optional|variant|string_view|filesystem)\b|\bauto\s*&{0,2}\s*\[\w+,/;
/** What every compiler that CUDA 11 supports takes when it is told nothing. */
const USUAL_STANDARD = 2014;

/** The texts of the build files in the folder and above it, without their comments, the nearest first. */
export const buildFilesOver = perProject((project, folder: string): readonly string[] => {
  const found: string[] = [];
  for (let at = folder; at.startsWith(project.root); at = posix.dirname(at)) {
    found.push(...BUILD_FILES.flatMap((name) => project.files.text.get(posix.join(at, name)) ?? []));
    if (at === posix.dirname(at)) break;
  }
  return found.map((text) => text.replace(/#.*/g, ""));
});

/** As a year. A build file that names several may choose between them, so the oldest counts. */
export function standardOf(project: Project, path: string): number {
  const yearOf = ([, digits]: RegExpExecArray): number => Number(digits) + (digits === "98" ? 1900 : 2000);
  const named = buildFilesOver(project, posix.dirname(path))
    .map((text) => [...text.matchAll(NAMES_STANDARD)].map(yearOf))
    .find((years) => years.length > 0);
  if (named) return Math.min(...named);
  const text = project.files.text.get(path) ?? "";
  const code = text.replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  return NEEDS_CPP17.test(code) && !/__cplusplus|__cpp_|__has_include/.test(code) ? 2017 : USUAL_STANDARD;
}
