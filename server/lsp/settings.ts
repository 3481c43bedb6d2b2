import * as z from "zod/mini";
import { contributes } from "../../package.json";
import type { Finding } from "../../rules/finding";
import { SETTINGS_SECTION } from "../protocol";

const SEVERITIES = ["hint", "info", "warning", "error"] as const;
const MAX_PAUSE_MILLISECONDS = 3_600_000;

const Values = z.object({
  run: z.enum(["onType", "onSave"]),
  typingPause: z.number().check(z.minimum(0), z.maximum(MAX_PAUSE_MILLISECONDS)),
  minimumSeverity: z.enum(SEVERITIES),
  logLevel: z.enum(["error", "warning", "info", "debug"]),
});
export type SettingValues = z.infer<typeof Values>;

/** What the user chose in the editor. What a team shares is in the project's configuration. */
export class EditorSettings {
  values = read({}).values;

  /** Takes the section as the editor sent it. Gives a sentence for each value that it cannot use. */
  change(section: unknown): string[] {
    const { values, complaints } = read(z.record(z.string(), z.unknown()).safeParse(section).data ?? {});
    this.values = values;
    return complaints;
  }

  readonly shows = ({ severity }: Pick<Finding, "severity">): boolean =>
    SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(this.values.minimumSeverity);
}

function read(given: Record<string, unknown>): { values: SettingValues; complaints: string[] } {
  const complaints: string[] = [];
  const entries = (Object.keys(Values.shape) as (keyof SettingValues)[]).map((key) => {
    const name = `${SETTINGS_SECTION}.${key}` as const;
    const usual = contributes.configuration.properties[name].default;
    const { data } = Values.shape[key].safeParse(given[key] ?? usual);
    if (data === undefined) complaints.push(`${name} cannot be ${JSON.stringify(given[key])}; ${usual} is used.`);
    return [key, data ?? usual];
  });
  return { values: Values.parse(Object.fromEntries(entries)), complaints };
}
