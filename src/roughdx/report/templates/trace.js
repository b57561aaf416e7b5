// A number's address is #<id>. A trace replaces the address, so it adds no step to the history.
let traces = null; // They are large, and wait until one is wanted.
function isFact(id) {
  if (!id.includes(".")) return false;
  traces ??= JSON.parse(document.getElementById("traces").textContent);
  return Object.hasOwn(traces.facts, id);
}
const dialog = document.getElementById("trace");

const code = (text) => make("code", text);
const link = (id, text) => Object.assign(make("a", text), { href: `#${id}` });
const typed = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const term = (name, ...parts) => [make("dt", name), make("dd", ...parts.map((part) => make("div", part)))];

function stepItem({ rule, folder, params }) {
  const set = Object.entries(params).filter(([, value]) => value !== null);
  const settings = set.map(([key, value]) => `${key}: ${typed(value)}`).join("\n");
  return make("li", make("strong", rule), " ", code(folder), ...(settings ? [make("pre", settings)] : []));
}

function describe(id) {
  const [label, text, value, definition] = traces.facts[id];
  const cut = id.lastIndexOf(".");
  const [row, column] = [id.slice(0, cut), id.slice(cut + 1)];
  const [step, table, chain, uses, about] = traces.rows[row];
  const steps = traces.chains[chain].steps.map((name) => traces.steps[name]);
  const artifact = traces.artifacts[step];
  const ends = ["_low", "_high"].map((end) => traces.facts[id + end]);
  const copy = make("button", "Copy link");
  copy.onclick = () => navigator.clipboard.writeText(location.href).then(() => (copy.textContent = "Copied"));
  return [
    Object.assign(make("h2", `${about}. ${label}: ${text}`), { id: "trace-title" }),
    make("p", code(id)),
    make("p", definition, ...(ends.every(Boolean) ? [` Its confidence interval is ${ends[0][1]} to ${ends[1][1]}.`] : [])),
    make(
      "dl",
      ...term("Link", make("span", link(id, `report.html#${id}`), " ", ...(navigator.clipboard ? [copy] : []))),
      ...(typeof value === "number" ? term("Value", String(value)) : []),
      ...traces.chains[chain].citations.flatMap((citation) => term("Citation", citation)),
      ...[...new Map(steps.flatMap((one) => one.sources).map((raw) => [raw.path, raw])).values()].flatMap((raw) =>
        term("Raw data", code(raw.path), code(`sha256 ${raw.sha256}`), code(`DVC md5 ${raw.md5}`))),
      ...term("Check", code(traces.check), code(`roughdx trace ${id}${steps.length ? " --rows" : ""}`)),
      ...term("Artifact", code(artifact.path), `table ${table}, row ${row}, column ${column}`, code(`sha256 ${artifact.sha256}`)),
      ...(uses.length ? term("Uses", ...uses.map((used) => link(used, used))) : []),
      ...(steps.length ? term("Steps, back to the data", make("ol", ...steps.map(stepItem))) : []),
      ...term("Code", code(`sha256 ${traces.code}`)),
      ...term("Libraries", Object.entries(traces.libraries).map((pair) => pair.join(" ")).join(", ")),
    ),
  ];
}

let opener = null;
let place = "";
function follow() {
  const id = location.hash.slice(1);
  if (!isFact(id)) {
    place = location.hash;
    return dialog.close();
  }
  dialog.lastElementChild.replaceChildren(...describe(id));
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
  if (dialog.open || !isFact(id)) return;
  // After a pasted link, the earlier place may lie in another study than the one now on show.
  const study = document.querySelector(".study:not([hidden])");
  const before = document.getElementById(place.slice(1)) ?? document.querySelector(".study");
  if (!study.contains(before)) place = `#${study.id}`;
  history.replaceState(null, "", location.pathname + location.search + place);
  (opener ?? study.querySelector(`[data-fact="${id}"]`))?.focus();
  opener = null;
});
addEventListener("hashchange", follow);
follow();
