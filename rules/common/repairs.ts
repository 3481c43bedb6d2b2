import {
  CPP,
  type ChangeFacts,
  type PerLanguage,
  type ResourceFacts,
  type RuleContext,
} from "../../analysis/api/database";
import type { PythonCfg } from "../../analysis/api/python";
import type { Fix } from "../../fixes/fix";
import { repairInPython } from "../../fixes/python/repair";
import { createRepairPlanner } from "../../fixes/repairs";
import { withoutSuppressed } from "./suppressions";

type Planner = (context: RuleContext, subject: ResourceFacts | ChangeFacts) => readonly Fix[];

const PLANNERS: PerLanguage<Planner> = {
  cpp: createRepairPlanner((text, rule, span) => withoutSuppressed(CPP, text, [{ rule, span }]).length === 0),
  python: (context, subject) => repairInPython({ ...context, cfg: context.facts.cfg as PythonCfg }, subject),
};

/** The fixes of a leak or an unrestored state, best first. */
export const repairsFor: Planner = (context, subject) =>
  PLANNERS[context.project.languageOf(context.facts.cfg).id](context, subject);
