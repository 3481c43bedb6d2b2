/** The page of a GitHub Actions job. It lists every finding, where annotations stop at ten of a kind. */
import { appendFileSync } from "node:fs";
import { groupBy } from "../../analysis/base/collections";
import { describeError } from "../errors";
import type { ReportedFinding } from "../file-result";
import { encodePath } from "../files/names";
import { isWithin, pathFrom, realPath, toSourcePath, tryStat } from "../files/paths";
import type { Positions } from "../positions";
import { counted } from "../wording";
import { worstFirst } from "./finding-groups";
import { markup, prose, type Content, type Markup } from "./html/markup";
import { locate } from "./locations";
import { listNotes } from "./notes-format";
import type { Detail, RunReport } from "./run-report";
import { summarise } from "./summary";

/** GitHub drops a step's whole summary if it is over 1 MiB. The rest is for the tags and the last line. */
const MAX_BYTES = 2 ** 20 - 1024;
const MAX_NOTES = 100;

/** Outside GitHub Actions it does nothing. If it fails, the report gets a warning. */
export function writeJobSummary(report: RunReport, positions: Positions, detail: Detail): void {
  const { GITHUB_STEP_SUMMARY: path } = process.env;
  if (!path) return;
  try {
    appendFileSync(path, formatJobSummary(report, positions, detail, MAX_BYTES - (tryStat(path)?.size ?? 0)));
  } catch (error) {
    report.warnings.push({
      path: toSourcePath(path),
      reason: `the job summary was not written: ${describeError(error)}`,
    });
  }
}

/** Blocks of HTML, inside which Markdown reads nothing: no file name or message can become a link or a picture. */
function formatJobSummary(report: RunReport, positions: Positions, detail: Detail, maxBytes: number): string {
  const findings = worstFirst(report.shown(detail));
  const counts = [...groupBy(findings, ({ rule }) => rule)]
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([rule, { length }]) => markup`<tr><td>${rule}</td><td align="right">${length}</td></tr>\n`);
  const notes = listNotes(report, positions, detail);
  const listed = notes.slice(0, MAX_NOTES).map((note) => markup`<li><code>${note}</code></li>\n`);
  const head = markup`\n<h3>cuda-hygiene</h3>\n<p>${summarise(report, detail)}</p>\n${[
    notes.length > 0 && markup`<ul>\n${listed}</ul>\n${leftOut(notes.length - listed.length, "note")}`,
    table(["rule", "findings"], counts),
  ]}`;

  let room = maxBytes - Buffer.byteLength(head.source);
  const rows = findings
    .map((finding) => row(finding, positions))
    .filter(({ source }) => (room -= Buffer.byteLength(source)) >= 0);
  const list = table(["severity", "place", "finding", "rule"], rows);
  return markup`${head}${list}${leftOut(findings.length - rows.length, "finding")}\n`.source;
}

function table(headings: readonly string[], rows: readonly Markup[]): Content {
  return (
    rows.length > 0 &&
    markup`<table>\n<tr>${headings.map((heading) => markup`<th>${heading}</th>`)}</tr>\n${rows}</table>\n`
  );
}

function leftOut(count: number, noun: string): Content {
  return count > 0 && markup`<p>The step's log has ${counted(count, `more ${noun}`)}.</p>\n`;
}

function row({ severity, span, message, rule }: ReportedFinding, positions: Positions): Markup {
  const { path, line } = locate(span, positions);
  const [name, address] = [markup`<code>${path}:${line}</code>`, addressOf(span.path)];
  const place = address === undefined ? name : markup`<a href="${address}#L${line}">${name}</a>`;
  return markup`<tr><td>${severity}</td><td>${place}</td><td>${prose(message)}</td><td>${rule}</td></tr>\n`;
}

/** The file at the commit under test, if that is checked out at the root of the workspace. */
function addressOf(path: string): string | undefined {
  const {
    GITHUB_SERVER_URL: server,
    GITHUB_REPOSITORY: repository,
    GITHUB_SHA: commit,
    GITHUB_WORKSPACE: folder,
  } = process.env;
  if (!server || !repository || !commit || !folder) return undefined;
  const root = realPath(folder);
  if (!isWithin(root, path) || !tryStat(`${root}/.git`)) return undefined;
  return `${server}/${repository}/blob/${commit}/${encodePath(pathFrom(root, path))}`;
}
