export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f8fa; --card: #fff; --ink: #1f2328; --faint: #59636e; --line: #d5dbe1;
  --red: #b3202c; --amber: #855a00; --blue: #0b5cbd; --green: #17692f; --marked: #ffe9a3;
  --mono: ui-monospace, "SF Mono", Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e141b; --card: #161e27; --ink: #e3e9ef; --faint: #9aa6b2; --line: #323d49;
    --red: #ff8a84; --amber: #e8b84a; --blue: #7cb9ff; --green: #6ad483; --marked: #584512;
  }
}
* { box-sizing: border-box; }
body { max-width: 1400px; margin: 0 auto; padding: 24px; background: var(--page); color: var(--ink); font: 14px/1.5 system-ui, sans-serif; }
h1 { margin: 0; font-size: 24px; }
h1 small { margin-left: 8px; color: var(--faint); font-size: 14px; font-weight: 400; }
header { margin-bottom: 20px; overflow-wrap: anywhere; }
header p { margin: 4px 0; }
a { color: var(--blue); }
code, .place, figcaption, .code, .notes li { font-family: var(--mono); font-size: 12.5px; }
summary, label, button { cursor: pointer; }
button, [type=search] { padding: 5px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card); color: inherit; font: inherit; }
.columns { display: grid; grid-template-columns: 270px minmax(0, 1fr); gap: 24px; align-items: start; }
form { position: sticky; top: 12px; max-height: calc(100vh - 24px); overflow-y: auto; padding: 2px; }
[type=search] { width: 100%; }
fieldset { min-width: 0; margin: 14px 0; padding: 0; border: 0; }
legend { padding: 0; color: var(--faint); font-size: 12px; font-weight: 600; letter-spacing: .04em; text-transform: uppercase; }
label { display: flex; gap: 6px; align-items: baseline; padding: 1px 4px 1px 0; border-radius: 4px; }
label:hover { background: var(--card); }
label span { flex: 1; overflow-wrap: anywhere; }
label data { color: var(--faint); font-variant-numeric: tabular-nums; }
label.empty { opacity: .5; }
.bar { display: flex; gap: 8px; align-items: center; margin: 2px 0 10px; }
output { flex: 1; font-weight: 600; }
.finding { margin-bottom: 8px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.finding:target { border-color: var(--blue); }
.finding > summary { padding: 9px 14px; overflow-wrap: anywhere; }
.finding > :not(summary) { margin: 0 14px 12px; }
.place { margin: 0 4px; font-weight: 600; }
.message { display: block; margin: 3px 0 0 15px; }
.message code, .step code, .fix summary code, .about code { padding: 0 3px; border-radius: 4px; background: color-mix(in srgb, var(--faint) 14%, transparent); }
.tag { padding: 1px 8px; border-radius: 10px; color: var(--faint); background: color-mix(in srgb, currentColor 13%, transparent); font-size: 12px; white-space: nowrap; }
.tag.error { color: var(--red); }
.tag.warning { color: var(--amber); }
.tag.info { color: var(--blue); }
.tag.safe { color: var(--green); }
figure { margin: 8px 0 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
figcaption { padding: 4px 10px; border-bottom: 1px solid var(--line); background: var(--page); color: var(--faint); }
.code { overflow-x: auto; padding: 4px 0; }
table { width: 100%; border-collapse: collapse; }
th { width: 56px; min-width: 56px; padding: 0 12px 0 0; color: var(--faint); font-weight: 400; text-align: right; user-select: none; }
td { padding: 0 10px 0 0; white-space: pre; tab-size: 4; }
mark { border-radius: 3px; background: var(--marked); color: inherit; }
.step td { padding: 2px 10px 4px 14px; white-space: normal; font: 13px/1.5 system-ui, sans-serif; }
.step span { display: inline-block; padding: 1px 10px 1px 8px; border-left: 3px solid var(--blue); border-radius: 0 4px 4px 0; background: color-mix(in srgb, var(--blue) 11%, transparent); }
.step b { margin-right: 4px; color: var(--blue); }
.added { background: color-mix(in srgb, var(--green) 14%, transparent); }
.removed { background: color-mix(in srgb, var(--red) 13%, transparent); }
.about { color: var(--faint); font-size: 13px; }
@media (max-width: 800px) {
  body { padding: 12px; }
  .columns { grid-template-columns: minmax(0, 1fr); }
  form { position: static; max-height: none; }
}
@media print {
  .columns { display: block; }
  form, button { display: none; }
  td { white-space: pre-wrap; }
}
`;
