/** The page's filters. Values of one facet add up, and facets narrow each other; each count is of what its box would show. */
export const SCRIPT = `
const form = document.querySelector("form");
const boxes = [...form.querySelectorAll("[type=checkbox]")];
const findings = [...document.querySelectorAll(".finding")];
const headings = new Map(findings.map((each) => [each, each.querySelector("summary").textContent.toLowerCase()]));
const facets = [...new Set(boxes.map((box) => box.name))];

function filter() {
  const choices = new FormData(form);
  const words = choices.get("text").toLowerCase().split(/\\s+/);
  const chosen = new Map(facets.map((facet) => [facet, choices.getAll(facet)]));
  const counts = new Map();
  for (const finding of findings) {
    const hasWords = words.every((word) => headings.get(finding).includes(word));
    const missed = facets.filter((facet) => chosen.get(facet).length > 0 && !chosen.get(facet).includes(finding.dataset[facet]));
    finding.hidden = !hasWords || missed.length > 0;
    for (const facet of facets) {
      const key = facet + " " + finding.dataset[facet];
      if (hasWords && missed.every((other) => other === facet)) counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  for (const box of boxes) {
    const count = counts.get(box.name + " " + box.value) ?? 0;
    box.parentElement.querySelector("data").textContent = count;
    box.parentElement.classList.toggle("empty", count === 0);
  }
  const shown = findings.filter((each) => !each.hidden).length;
  document.querySelector("output").textContent =
    (shown < findings.length ? shown + " of " : "") + findings.length + (findings.length === 1 ? " finding" : " findings");
}

function openLinked() {
  const linked = document.getElementById(location.hash.slice(1));
  if (linked) linked.open = true;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setTimeout(filter));
for (const [id, open] of [["expand", true], ["collapse", false]]) {
  document.getElementById(id).addEventListener("click", () => findings.forEach((each) => (each.open = open)));
}
addEventListener("pageshow", filter);
addEventListener("hashchange", openLinked);
openLinked();
`;
