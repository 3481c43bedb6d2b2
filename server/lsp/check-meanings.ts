/**
 * The quick fixes of `unknown-check`. Each is a command that writes the configuration itself, as the editor would leave
 * an edit to that file unsaved, and so without effect.
 */
import { type Command, ErrorCodes, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import * as z from "zod/mini";
import { CHECK_MEANINGS, type CheckMeaning } from "../../analysis/base/settings";
import { setCheck } from "../configuration/set-check";
import { describeError, FileMistake } from "../errors";
import { tryStat } from "../files/paths";
import type { OpenProjects } from "./open-projects";

export const SET_CHECK_COMMAND = "cuda-hygiene.setCheck";

const WORDS: Readonly<Record<CheckMeaning, string>> = {
  throw: "throws",
  return: "returns",
  exit: "exits",
  continue: "goes on",
};
const Arguments = z.tuple([z.string(), z.string(), z.enum(CHECK_MEANINGS)]);

export function checkMeaningCommands(projects: OpenProjects, uri: string, check: string): Command[] {
  const { workspace, path } = projects.locate(uri);
  // An untitled buffer may have no project.
  if (!tryStat(workspace.root)) return [];
  // Only a macro can return for its caller.
  const { hasPreprocessor } = workspace.languageOf(path);
  return CHECK_MEANINGS.filter((meaning) => hasPreprocessor || meaning !== "return").map((meaning) => ({
    title: `Configure that ${check} ${WORDS[meaning]} on a failure`,
    command: SET_CHECK_COMMAND,
    arguments: [uri, check, meaning],
  }));
}

export function runSetCheck(projects: OpenProjects, given: unknown): void {
  const { data } = Arguments.safeParse(given);
  if (!data)
    throw new ResponseError(ErrorCodes.InvalidParams, `${SET_CHECK_COMMAND} takes a URI, a check and its meaning`);
  const [uri, check, meaning] = data;
  try {
    setCheck(projects.locate(uri).workspace.root, check, meaning);
  } catch (error) {
    const cause = error instanceof FileMistake ? error.describe() : describeError(error);
    throw new ResponseError(LSPErrorCodes.RequestFailed, `The configuration was not changed: ${cause}`);
  }
}
