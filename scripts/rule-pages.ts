import { existsSync, readdirSync } from "node:fs";

/** The source of a rule's page, from the project's root. It lies beside the rule, in the folder of its category. */
export function pageOf(id: string): string {
  const page = readdirSync("rules")
    .map((category) => `rules/${category}/${id}/page.md`)
    .find(existsSync);
  if (page === undefined) throw new Error(`the rule ${id} has no page.md`);
  return page;
}
