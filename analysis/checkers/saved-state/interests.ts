/** A change of state is a fault only where it is also undone: by a second call, or by the class's destructor. */
import type { SummaryProvider } from "../../engine/context";
import type { Outcome } from "../../engine/summary-types";
import { pointersIn, type SymbolicValue } from "../../engine/symbolic-values";
import type { Call, Cfg } from "../../ir/cfg";
import { isMain } from "../../ir/main";
import { changesSetting, savesSetting } from "../../models/lookup";
import type { StateKind } from "../../models/types";
import type { FunctionOutline } from "../../syntax/outline-types";
import { callsIn, callsInLambdas, outcomesOf } from "../calls";
import { changesIn } from "./summaries";
import { settingsSavedInVain } from "./unread";

function holdsSaved(symbolic: SymbolicValue): boolean {
  return pointersIn(symbolic).some((member) => member.kind === "conjured" && member.setting !== undefined);
}

export function mayUndo(cfg: Cfg, provider: SummaryProvider): boolean {
  if (isMain(cfg)) return false;
  const mayChange = ({ callee }: Call, shape: StateKind["shape"]): boolean => {
    if (callee.kind === "api")
      return shape === "setting" ? changesSetting(callee.api) : callee.api.bracket !== undefined;
    const candidates = callee.kind === "project" ? callee.candidates : [];
    return (
      candidates.some((outline) => provider.hints(outline).opens) &&
      candidates.some(
        (outline) => provider.prospects(outline)[shape === "setting" ? "changesSetting" : "changesBracket"],
      )
    );
  };
  const changes = (call: Call, shape: StateKind["shape"]): boolean => {
    const { callee } = call;
    const tells = (outcome: Outcome): boolean => changesIn(outcome).some(({ kind }) => kind.shape === shape);
    return mayChange(call, shape) && (callee.kind !== "project" || outcomesOf(callee.candidates, provider).some(tells));
  };
  const saves = ({ callee }: Call): boolean => {
    if (callee.kind === "api") return savesSetting(callee.api);
    const maySave = (outline: FunctionOutline): boolean =>
      provider.hints(outline).saves && provider.prospects(outline).saved !== "none";
    const tellsSaved = ({ result, writes }: Outcome): boolean =>
      holdsSaved(result) || writes.some(({ value }) => holdsSaved(value));
    return callee.kind === "project" && outcomesOf(callee.candidates.filter(maySave), provider).some(tellsSaved);
  };
  // A lambda may be called more than once.
  const inner = callsInLambdas(cfg);
  const calls = [...callsIn(cfg), ...inner, ...inner];
  if (calls.some((call) => changes(call, "bracket"))) return true;
  const needed = cfg.role === "constructor" || settingsSavedInVain(cfg).length > 0 ? 1 : 2;
  // Summaries come last, as much code selects a device somewhere below, and little saves one.
  const candidates = calls.filter((call) => mayChange(call, "setting"));
  return (
    candidates.length >= needed &&
    calls.some(saves) &&
    candidates.filter((call) => changes(call, "setting")).length >= needed
  );
}
