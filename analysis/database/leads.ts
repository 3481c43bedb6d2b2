/** Whether code that spells some names may come to make a certain call. */
import type { Effect } from "../models/effects";
import { isLastErrorCheckName } from "../models/naming";
import type { Project } from "./project";

function leadsTo(effect: Effect): (project: Project, names: Iterable<string>) => boolean {
  return (project, names) => project.relevance.mayHave(effect, names);
}

export const leadsToCudaCall = leadsTo("calls");
export const leadsToCudaRelease = leadsTo("releases");
export const leadsToLastError = leadsTo("readsLastError");

export const LAST_ERROR_CHECK = { test: isLastErrorCheckName };
