/**
 * The quick fixes and commands that write a project's configuration. The server writes it itself, as the editor would
 * leave an edit to that file unsaved, and so without effect.
 */
import { writeFileSync } from "node:fs";
import { posix } from "node:path";
import { type Command, ErrorCodes, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import * as z from "zod/mini";
import { CHECK_MEANINGS, type CheckMeaning } from "../../analysis/base/settings";
import { setEntry } from "../configuration/set-entry";
import { configurationText } from "../configuration/template";
import { describeError, FileMistake } from "../errors";
import { fileUriOf, tryStat } from "../files/paths";
import { CONFIGURATION_NAMES, configurationsIn } from "../files/root";
import { CONFIGURATION_COMMAND } from "../protocol";
import type { OpenProjects } from "./open-projects";

export const SET_CHECK_COMMAND = "cuda-hygiene.setCheck";
export const TURN_OFF_COMMAND = "cuda-hygiene.turnOffRule";

const WORDS: Readonly<Record<CheckMeaning, string>> = {
  throw: "throws",
  return: "returns",
  exit: "exits",
  continue: "goes on",
};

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

export function turnOffCommands(projects: OpenProjects, uri: string, rule: string): Command[] {
  const { workspace, path } = projects.locate(uri);
  // An override for this file would outrank the new entry.
  if (!tryStat(workspace.root) || workspace.policy.configuration.overriddenLevels(path)[rule]) return [];
  return [{ title: `Turn off ${rule} in this project`, command: TURN_OFF_COMMAND, arguments: [uri, rule] }];
}

export function runSetCheck(projects: OpenProjects, given: unknown): void {
  const { data } = z.tuple([z.string(), z.string(), z.enum(CHECK_MEANINGS)]).safeParse(given);
  const [uri, check, meaning] = data ?? refuseArguments(SET_CHECK_COMMAND, "a URI, a check and its meaning");
  explainingFailure(() => setEntry(projects.locate(uri).workspace.root, "checks", check, meaning));
}

export function runTurnOff(projects: OpenProjects, given: unknown): void {
  const { data } = z.tuple([z.string(), z.string()]).safeParse(given);
  const [uri, rule] = data ?? refuseArguments(TURN_OFF_COMMAND, "a URI and a rule");
  explainingFailure(() => setEntry(projects.locate(uri).workspace.root, "rules", rule, "off"));
}

/** Gives the URI of the configuration that holds for a file or folder, after creating it if there is none. */
export function ensureConfiguration(projects: OpenProjects, given: unknown): string {
  const { data } = z.tuple([z.string()]).safeParse(given);
  const [uri] = data ?? refuseArguments(CONFIGURATION_COMMAND, "the URI of a file or folder");
  const root = projects.rootOf(uri);
  const [existing] = configurationsIn(root);
  if (existing !== undefined) return fileUriOf(existing);
  const path = posix.join(root, CONFIGURATION_NAMES[0] as string);
  const text = configurationText({ alreadyExcluded: [], vendored: [], checks: [] });
  explainingFailure(() => writeFileSync(path, text, { flag: "wx" }), `${path} was not created`);
  return fileUriOf(path);
}

function refuseArguments(command: string, expected: string): never {
  throw new ResponseError(ErrorCodes.InvalidParams, `${command} takes ${expected}`);
}

function explainingFailure(write: () => void, outcome = "The configuration was not changed"): void {
  try {
    write();
  } catch (error) {
    const cause = error instanceof FileMistake ? error.describe() : describeError(error);
    throw new ResponseError(LSPErrorCodes.RequestFailed, `${outcome}: ${cause}`);
  }
}
