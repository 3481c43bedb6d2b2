import { expect, it } from "vitest";
import { sharedParsers } from "../../test/support/in-memory";
import { ABORTING_HEADER, LOST_ON_ERROR } from "../../test/support/samples";
import { sampleProject, scratchFolder, writeFiles } from "../../test/support/scratch";
import { ProjectFiles } from "../files/project-files";
import { Policy } from "../policy";
import { ProjectScanner } from "../workers/project-scanner";
import { Workspace } from "../workspace";
import { OpenedResults } from "./opened-results";

it.each(["an editor", "a scan"])(
  "a file opens with what %s found, until something that it rests on changes",
  async (source) => {
    const root = sampleProject();
    const [path, location] = [`${root}/src/a.cu`, { folder: scratchFolder(), build: "test" }];
    const opening = async (text: string): Promise<Workspace> => {
      const workspace = new Workspace(root, await sharedParsers());
      workspace.setOverlay(path, { text });
      return workspace;
    };
    const found = async (text: string): Promise<string[] | undefined> =>
      new OpenedResults(location).find(await opening(text), path)?.findings.map(({ rule }) => rule);

    expect(await found(LOST_ON_ERROR)).toBeUndefined();
    if (source === "an editor") {
      new OpenedResults(location).keep(await opening(LOST_ON_ERROR), [path]);
    } else {
      const project = { root, policy: Policy.load(root), files: new ProjectFiles(root), paths: [path] };
      const scanner = new ProjectScanner(project, { location, workersFor: () => 0, loadParsers: sharedParsers });
      await scanner.check(false, () => undefined);
    }
    expect(await found(LOST_ON_ERROR)).toEqual(["leak-on-error"]);
    expect(await found(`\n${LOST_ON_ERROR}`)).toBeUndefined();
    writeFiles(root, { "include/check.h": ABORTING_HEADER });
    expect(await found(LOST_ON_ERROR)).toBeUndefined();
  },
);
