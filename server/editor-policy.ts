import { readBaseline } from "./baseline/baseline";
import { followMovedFiles } from "./baseline/moved-files";
import { Configuration, readConfiguration } from "./configuration/configuration";
import { FileMistake } from "./errors";
import { Policy } from "./policy";

/** An editor goes on working while a file is half typed: in place of one with a mistake, its last good state holds. */
export function loadEditorPolicy(root: string, previous?: Policy): { policy: Policy; mistakes: FileMistake[] } {
  const mistakes: FileMistake[] = [];
  const attempt = <Value>(read: () => Value): Value | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof FileMistake)) throw error;
      mistakes.push(error);
      return undefined;
    }
  };
  const configuration = attempt(() => readConfiguration(root)) ?? previous?.data.configuration ?? {};
  const { baselinePath } = new Configuration(root, configuration);
  const baseline = attempt(() => readBaseline(baselinePath, {})) ?? previous?.data.baseline ?? [];
  return { policy: new Policy({ root, configuration, baseline: followMovedFiles(root, baseline) }), mistakes };
}
