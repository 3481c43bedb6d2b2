import { checkPatterns, type Settings } from "../../../base/settings";
import { definitionOfCheck, FRAMEWORK_MACROS } from "../../../models/frameworks";
import { readDirectives, type Directives, type Macro } from "../../../syntax/directives";

export const BUILT_IN_PATH = "<built-in>";
export const CONFIGURED_PATH = "<configured>";

function standIns(path: string, definitions: readonly string[]): Directives["macros"] {
  const { macros } = readDirectives(path, definitions.join("\n"));
  return new Map([...macros].map(([name, all]) => [name, all.map((macro) => ({ ...macro, isStandIn: true }))]));
}

const MACROS = standIns(BUILT_IN_PATH, FRAMEWORK_MACROS);

export function wellKnownMacro(name: string): Macro | undefined {
  return MACROS.get(name)?.[0];
}

/** Definitions for the checks that a configuration gives by name, and by pattern. */
export type ConfiguredMacros = Readonly<Record<"named" | "matching", (name: string) => Macro | undefined>>;

export function configuredMacros(checks: Settings["checks"]): ConfiguredMacros {
  const definitions = Object.entries(checks)
    .filter(([name]) => /^\w+$/.test(name))
    .map(([name, meaning]) => definitionOfCheck(name, meaning));
  const named = standIns(CONFIGURED_PATH, definitions);
  const meaningOf = checkPatterns(checks);
  const matched = new Map<string, Macro | undefined>();
  return {
    named: (name) => named.get(name)?.[0],
    matching(name) {
      const meaning = meaningOf(name);
      if (meaning === undefined) return undefined;
      if (!matched.has(name))
        matched.set(name, standIns(CONFIGURED_PATH, [definitionOfCheck(name, meaning)]).get(name)?.[0]);
      return matched.get(name);
    },
  };
}
