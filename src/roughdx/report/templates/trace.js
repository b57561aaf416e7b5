// A number's address is #<id>. A trace replaces the address, so it adds no step to the history.
let traces = null; // They are large, and wait until one is wanted.
const dialog = document.getElementById("trace");
// Any address that is not a place on the page is taken for the id of a number.
const wantsTrace = (id) => id !== "" && id !== "top" && !document.getElementById(id);

const code = (text) => make("code", text);
const link = (id, text) => Object.assign(make("a", text), { href: `#${id}` });
const typed = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const term = (name, ...parts) => [make("dt", name), make("dd", ...parts.map((part) => make("div", part)))];
const heading = (text) => Object.assign(make("h2", text), { id: "trace-title" });
const rowOf = (id) => id.slice(0, id.lastIndexOf("."));
const titleOf = (id) => `${traces.rows[rowOf(id)][4]}. ${traces.facts[id][0]}: ${traces.facts[id][1]}`;

function stepDetails({ rule, folder, params }) {
  const set = Object.entries(params).filter(([, value]) => value !== null);
  const settings = set.map(([key, value]) => `${key}: ${typed(value)}`).join("\n");
  return make("li", make("strong", rule), " ", code(folder), ...(settings ? [make("pre", settings)] : []));
}

function describe(id) {
  const [, , value, definition] = traces.facts[id];
  const row = rowOf(id);
  const [step, table, chain, uses, , position] = traces.rows[row];
  const steps = traces.chains[chain].steps.map((name) => traces.steps[name]).reverse();
  const sources = [...new Map(steps.flatMap((earlier) => earlier.sources).map((raw) => [raw.path, raw])).values()];
  const artifact = traces.artifacts[step];
  const ends = ["_low", "_high"].map((end) => traces.facts[id + end]);
  const copy = make("button", "Copy link");
  copy.onclick = () => navigator.clipboard.writeText(location.href).then(() => (copy.textContent = "Copied"));
  return [
    heading(titleOf(id)),
    make("p", definition, ...(ends.every(Boolean) ? [` Its confidence interval is ${ends[0][1]} to ${ends[1][1]}.`] : [])),
    make(
      "dl",
      ...(position ? term("Position", position) : []),
      ...(steps.length ? term("How it was made", make("ol", ...steps.map(({ did }) => make("li", did)))) : []),
      ...(uses.length ? term("Uses", ...uses.map((used) => link(used, titleOf(used)))) : []),
      ...traces.chains[chain].citations.flatMap((citation) => term("Citation", citation)),
      ...term("Link", make("span", link(id, `report.html#${id}`), " ", ...(navigator.clipboard ? [copy] : []))),
      ...term("Check", code(traces.check), code(`roughdx trace ${id}${steps.length ? " --rows" : ""}`)),
    ),
    make("details", make("summary", "Files, hashes and settings"), make(
      "dl",
      ...(typeof value === "number" ? term("Value", String(value)) : []),
      ...sources.flatMap((raw) => term("Raw data", code(raw.path), code(`sha256 ${raw.sha256}`), code(`DVC md5 ${raw.md5}`))),
      ...term("Artifact", code(artifact.path), `table ${table}, row ${row}, column ${id.slice(row.length + 1)}`, code(`sha256 ${artifact.sha256}`)),
      ...(steps.length ? term("Steps", make("ol", ...steps.map(stepDetails))) : []),
      ...term("Code", code(`sha256 ${traces.code}`)),
      ...term("Libraries", Object.entries(traces.libraries).map((pair) => pair.join(" ")).join(", ")),
    )),
  ];
}

function describeUnknown(id) {
  const ids = Object.keys(traces.facts);
  const ofRow = ids.filter((known) => rowOf(known) === id);
  const near = (ofRow.length ? ofRow : ids.filter((known) => rowOf(known) === rowOf(id))).filter((known) => !/_(low|high)$/.test(known));
  return [
    heading("Unknown id"),
    make("p", "No number or section of this report has the id ", code(id), ". The link may be mistyped, or come from another run."),
    make("p", "The command ", code("roughdx trace"), " also knows the recorded numbers that the report does not show."),
    ...(near.length ? [make("dl", ...term("Did you mean", ...near.slice(0, 12).map((known) => link(known, known))))] : []),
  ];
}

let opener = null;
let place = "";
function follow() {
  const id = location.hash.slice(1);
  if (!wantsTrace(id)) {
    place = location.hash;
    return dialog.close();
  }
  traces ??= JSON.parse(document.getElementById("traces").textContent);
  dialog.lastElementChild.replaceChildren(...(Object.hasOwn(traces.facts, id) ? describe(id) : describeUnknown(id)));
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function choose(event) {
  const chosen = event.target.closest("[data-fact], [data-mark], dialog a");
  if (!chosen || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!dialog.open) opener = chosen;
  history.replaceState(null, "", chosen.hash ?? `#${chosen.dataset.mark}`);
  follow();
}

document.addEventListener("click", choose);
document.addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => {
  const id = location.hash.slice(1);
  if (dialog.open || !wantsTrace(id)) return;
  // After a pasted link, the earlier place may lie in another study than the one now on show.
  const study = document.querySelector(".study:not([hidden])");
  const before = document.getElementById(place.slice(1)) ?? document.querySelector(".study");
  if (!study.contains(before)) place = `#${study.id}`;
  history.replaceState(null, "", location.pathname + location.search + place);
  (opener ?? study.querySelector(`[data-fact="${CSS.escape(id)}"]`))?.focus();
  opener = null;
});
addEventListener("hashchange", follow);
follow();
