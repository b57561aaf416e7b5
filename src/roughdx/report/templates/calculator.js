const models = JSON.parse(document.getElementById("models").textContent);
const [picker, form, output] = ["#model", "form", "output"].map((selector) => document.querySelector(selector));
const TESTS = {
  value: (value) => value,
  "≥": (value, cut) => value >= cut,
  "<": (value, cut) => value < cut,
  is: (value, level) => value === level,
  "is not": (value, level) => value !== level,
};
// A field outlives a change of model, so that nothing has to be typed twice.
const fields = new Map();

function field({ name, levels, low, blank }) {
  if (!fields.has(name)) {
    const id = `field${fields.size}`;
    const control = levels
      ? make("select", new Option(blank ? "Not ticked" : "Unknown, or another", ""), ...levels.map((level) => new Option(level, level)))
      : Object.assign(make("input"), { inputMode: low >= 0 ? "decimal" : "text" });
    const hint = Object.assign(make("small"), { id: `${id}-hint` });
    control.id = id;
    control.setAttribute("aria-describedby", hint.id);
    fields.set(name, { control, hint, box: make("div", Object.assign(make("label", name), { htmlFor: id }), control, hint) });
  }
  return fields.get(name);
}

function read({ levels, low, high, fill, unit, blank, codes }, typed) {
  const usual = low === null ? (unit ? `In ${unit}.` : "") : `Usually ${low} to ${high}${unit ? ` ${unit}` : ""}.`;
  const text = typed.trim().replace("−", "-");
  if (!text && blank) return { value: blank, hint: `As in the study, this is read as ${blank}.` };
  if (!text) return { value: fill, missing: true, hint: `${usual} If unknown, ${fill} is used.` };
  if (levels) return { value: typed, hint: "" };
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return { fault: "The comma could mean thousands or decimals. Drop it, or use a point." };
  const value = Number(text.replace(",", "."));
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) || !Number.isFinite(value)) return { fault: "Type a number, with no unit." };
  if (codes.includes(value)) return { value: fill, missing: true, hint: `In the study, ${value} means unknown, so ${fill} is used.` };
  const doubt = low !== null && (value < low || value > high);
  return { value, doubt, hint: doubt ? `Few of the study's patients had such a value. Check the unit. ${usual}` : usual };
}

function risks(model, sums) {
  if (model.risks.length) return [1 - model.risks[sums[0]], model.risks[sums[0]]];
  const odds = [0, ...sums].map((sum) => Math.exp(sum - Math.max(0, ...sums)));
  return odds.map((ofClass) => ofClass / odds.reduce((a, b) => a + b));
}

const percent = (risk) => (risk < 0.001 ? "below 0.1%" : risk > 0.999 ? "above 99.9%" : `${(100 * risk).toFixed(1)}%`);

function result(model, entries) {
  const named = (key) => model.inputs.filter(({ name }) => entries.get(name)[key]);
  const [faulty, missing, doubted] = ["fault", "missing", "doubt"].map(named);
  if (faulty.length) return [`Correct ${faulty[0].name} to see the risk.`];
  if (missing.reduce((sum, { reliance }) => sum + reliance, 0) > model.most_missing + 1e-9) return ["Enter more values to see the risk."];
  const sums = model.starts.map((start, label) =>
    model.parts.reduce((sum, { name, test, against, weights }) => sum + weights[label] * TESTS[test](entries.get(name).value, against), start));
  const classRisks = risks(model, sums);
  const lines = model.classes.map((name, label) => {
    const line = make("strong", `Risk of ${name}: ${percent(classRisks[label])}`);
    line.dataset.risk = classRisks[label];
    return line;
  });
  return [
    ...lines.slice(model.classes.length === 2 ? 1 : 0),
    model.risks.length ? `Total points: ${sums[0]}. ` : "",
    model.threshold === null ? "" : `${classRisks[1] >= model.threshold - 1e-7 ? "At or above" : "Below"} the threshold of ${model.threshold_text}. `,
    missing.length ? `Unknown values filled in: ${missing.length}. ` : "",
    doubted.length ? `Unusual values: ${doubted.length}.` : "",
    make("small", `Cautions: ${model.briefs.join(". ")}.`),
  ];
}

function update() {
  const model = models[picker.selectedIndex];
  const entries = new Map();
  for (const input of model.inputs) {
    const { control, hint } = field(input);
    const entry = read(input, control.value);
    control.setAttribute("aria-invalid", Boolean(entry.fault));
    Object.assign(hint, { textContent: entry.fault ?? entry.hint, className: entry.doubt ? "doubt" : "" });
    entries.set(input.name, entry);
  }
  output.replaceChildren(...result(model, entries));
}

function show() {
  const model = models[picker.selectedIndex];
  document.getElementById("fields").replaceChildren(...model.inputs.map((input) => field(input).box));
  document.getElementById("cautions-title").textContent = `Cautions about ${model.title}`;
  document.getElementById("cautions").replaceChildren(...model.cautions.map((line) => make("li", line)));
  document.getElementById("validation").replaceChildren(...model.validation.map((line) => make("p", line)));
  update();
}

picker.addEventListener("change", show);
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  // Also the fields of the other model, which are not on show.
  for (const { control } of fields.values()) control.value = "";
  update();
});
show();
