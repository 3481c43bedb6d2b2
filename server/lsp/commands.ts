import {
  type CancellationToken,
  type Connection,
  ErrorCodes,
  type ExecuteCommandParams,
  ResponseError,
} from "vscode-languageserver";
import { CHECK_WORKSPACE_COMMAND, CONFIGURATION_COMMAND, WRITE_BASELINE_COMMAND } from "../protocol";
import { runWriteBaseline } from "./baseline-command";
import {
  ensureConfiguration,
  runSetCheck,
  runTurnOff,
  SET_CHECK_COMMAND,
  TURN_OFF_COMMAND,
} from "./configuration-commands";
import type { OpenProjects } from "./open-projects";
import { withProgress } from "./progress";
import type { WorkspaceCheck } from "./workspace-check";

export interface CommandParts {
  readonly connection: Connection;
  readonly projects: OpenProjects;
  readonly workspaceCheck: WorkspaceCheck;
  /** A configuration or a baseline was written. */
  readonly onWritten: () => void;
  /** A scan has read every project's configuration. */
  readonly onScanned: () => void;
}

type Command = (parts: CommandParts, params: ExecuteCommandParams, token: CancellationToken) => unknown;

function writing(command: Command): Command {
  return async (parts, params, token) => {
    try {
      return await command(parts, params, token);
    } finally {
      parts.onWritten();
    }
  };
}

const COMMANDS = new Map<string, Command>([
  [
    CHECK_WORKSPACE_COMMAND,
    async ({ connection, workspaceCheck, onScanned }, { workDoneToken }, token) => {
      const { text, findings, skipped } = await withProgress(
        connection,
        "Checking CUDA host code",
        workDoneToken,
        token,
        (progress, signal) => workspaceCheck.run(progress, signal),
      );
      onScanned();
      return { text, findings, skipped };
    },
  ],
  [
    WRITE_BASELINE_COMMAND,
    writing(({ connection, projects, workspaceCheck }, { workDoneToken }, token) =>
      withProgress(connection, "Writing the baseline", workDoneToken, token, (progress, signal) =>
        runWriteBaseline(projects, workspaceCheck, progress, signal),
      ),
    ),
  ],
  [CONFIGURATION_COMMAND, writing(({ projects }, params) => ensureConfiguration(projects, params.arguments))],
  [SET_CHECK_COMMAND, writing(({ projects }, params) => runSetCheck(projects, params.arguments))],
  [TURN_OFF_COMMAND, writing(({ projects }, params) => runTurnOff(projects, params.arguments))],
]);

export const COMMAND_NAMES = [...COMMANDS.keys()];

export async function runCommand(...[parts, params, token]: Parameters<Command>): Promise<unknown> {
  const command = COMMANDS.get(params.command);
  if (!command) throw new ResponseError(ErrorCodes.InvalidParams, `No command ${params.command}`);
  return (await command(parts, params, token)) ?? null;
}
