import { createRepairPlanner } from "../../fixes/repairs";
import { withoutSuppressed } from "./suppressions";

/** The fixes of a leak or an unrestored state, best first. */
export const repairsFor = createRepairPlanner(
  (text, rule, span) => withoutSuppressed(text, [{ rule, span }]).length === 0,
);
