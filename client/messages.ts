import { window } from "vscode";
import { withoutLinks } from "../server/protocol";

/** `buttons`: what each does, by its label. */
export function inform(text: string, buttons: Readonly<Record<string, () => unknown>> = {}): void {
  void window
    .showInformationMessage(withoutLinks(text), ...Object.keys(buttons))
    .then((choice) => choice && buttons[choice]?.());
}

export function warn(problem: unknown): void {
  const text = problem instanceof Error ? problem.message : String(problem);
  void window.showWarningMessage(`CUDA Hygiene: ${withoutLinks(text)}`);
}
