import { join } from "node:path";

/** The build puts each rule's page beside the bundle, so that reading one needs no network. */
export function pagePath(rule: string): string {
  return join(__dirname, "rules", `${rule}.md`);
}
