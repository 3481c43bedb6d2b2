/** `--format html`: one page that loads nothing, and reads as well without its script. */
import { createHash } from "node:crypto";
import { posix } from "node:path";
import { groupBy } from "../../../analysis/base/collections";
import { version } from "../../../package.json";
import { RULES } from "../../../rules/registry";
import { inOrder } from "../../collections";
import type { ReportedFinding } from "../../file-result";
import { toSourcePath } from "../../files/paths";
import type { Positions } from "../../positions";
import { counted } from "../../wording";
import { worstFirst } from "../finding-groups";
import { displayPath, formatLocation } from "../locations";
import { listNotes } from "../notes-format";
import type { Detail, RunReport } from "../run-report";
import { summarise } from "../summary";
import { fixView } from "./fix-view";
import { Markup, markup, prose } from "./markup";
import { pathView } from "./path-view";
import { SCRIPT } from "./script";
import { STYLE } from "./style";

/** With more findings than this, each starts as one line, so that the page opens as a list. */
const MAX_OPEN_FINDINGS = 10;

const RULE_SUMMARIES = new Map(RULES.map(({ id, summary }) => [id, summary]));

/** What findings are counted and filtered by. */
const FACETS = {
  severity: ({ severity }) => severity,
  fix: ({ fixes }) => (fixes.some(({ safety }) => safety === "safe") ? "safe" : fixes.length > 0 ? "unsafe" : "none"),
  rule: ({ rule }) => rule,
  folder: ({ span }) => displayPath(posix.dirname(span.path)),
} as const satisfies Record<string, (finding: ReportedFinding) => string>;

export function formatHtml(report: RunReport, positions: Positions, detail: Detail): string {
  const findings = worstFirst(report.shown(detail));
  const notes = listNotes(report, positions, detail);
  const project = posix.basename(toSourcePath("."));
  const hashOf = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
  const isOpen = findings.length <= MAX_OPEN_FINDINGS;
  const body = markup`<div class="columns">
<form aria-label="Filters">
<input type="search" name="text" placeholder="Search files and messages" aria-label="Search files and messages">
${Object.entries(FACETS).map(([name, valueOf]) => facetView(name, findings.map(valueOf)))}
<button type="reset">Clear filters</button>
</form>
<main>
<div class="bar"><output>${counted(findings.length, "finding")}</output><button id="expand">Expand all</button><button id="collapse">Collapse all</button></div>
${findings.map((finding, index) => findingView(finding, `finding-${index + 1}`, positions, isOpen))}
</main>
</div>
<script>${new Markup(SCRIPT)}</script>`;
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${project}: cuda-hygiene report</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header>
<h1>${project} <small>cuda-hygiene ${version}</small></h1>
<p>${summarise(report, detail)}</p>
${notes.length > 0 && markup`<details class="notes"${report.uncheckedGpuFiles.size > 0 && markup` open`}><summary>${counted(notes.length, "note")} on this run</summary><ul>${notes.map((note) => markup`<li>${note}</li>`)}</ul></details>`}
</header>
${findings.length > 0 && body}
</body>
</html>
`.source;
}

/** Severities stay worst first. Other values go by their count. */
function facetView(name: string, values: readonly string[]): Markup {
  const counts = [...groupBy(values, (value) => value)];
  if (name !== "severity") counts.sort(([a, one], [b, other]) => other.length - one.length || inOrder(a, b));
  const rows = counts.map(
    ([value, { length }]) =>
      markup`<label><input type="checkbox" name="${name}" value="${value}"><span>${value}</span><data>${length}</data></label>\n`,
  );
  return markup`<fieldset name="by-${name}"><legend>${name}</legend><div>${rows}</div></fieldset>\n`;
}

function findingView(finding: ReportedFinding, id: string, positions: Positions, isOpen: boolean): Markup {
  const { severity, impact, rule, span, message, fixes } = finding;
  const facets = Object.entries(FACETS).map(([name, valueOf]) => markup` data-${name}="${valueOf(finding)}"`);
  const fix = FACETS.fix(finding);
  return markup`<details class="finding" id="${id}"${facets}${isOpen && markup` open`}>
<summary><span class="where"><span class="tag ${severity}">${severity}</span> <span class="place">${formatLocation(span, positions)}</span> <span class="tag">${rule}</span> ${impact === "high" && markup`<span class="tag">high impact</span>`} ${fix !== "none" && markup`<span class="tag ${fix}">${fix} fix</span>`}</span> <span class="message">${prose(message)}</span></summary>
${pathView(finding, positions)}
${fixes.map((each, index) => fixView(each, positions, index === 0))}
<p class="about">${prose(RULE_SUMMARIES.get(rule) ?? "")} For more, run <code>cuda-hygiene explain ${rule}</code>. <a href="#${id}">Link to this finding</a></p>
</details>
`;
}
