// For a global install from a git URL, as pre-commit's is, npm builds without installing the build tools first.
// It runs before there is anything to compile TypeScript with.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import process from "node:process";

const { npm_config_global: isGlobal, npm_config_install_links: copies, npm_execpath: npm } = process.env;

if (!existsSync("node_modules/tsx")) {
  // npm would report success, and leave a link to its temporary clone.
  if (isGlobal === "true" && copies !== "true" && basename(process.cwd()).startsWith("git-clone")) {
    process.stderr.write("To install cuda-hygiene globally from a git URL, add --install-links.\n");
    process.exit(1);
  }
  const words = ["ci", "--global=false", "--include=dev", "--ignore-scripts", "--no-audit"];
  execFileSync(process.execPath, [npm, ...words], { stdio: "inherit" });
}
