const models = JSON.parse(document.getElementById("models").textContent);
const [picker, form, output, sheet] = ["#model", "form", "output", "#fields"].map((selector) => document.querySelector(selector));
// A field outlives a change of model, so that nothing has to be typed twice.
const fields = new Map();
// Only `show` changes it, so the fields on show are always those of the model that is computed.
let model;

function list({ choices, blank }) {
  // Where the study had ticks, a blank is an answer, and so cannot also stand for unknown.
  const options = choices.map(({ value, text }) => (value === blank ? new Option(`${text} (not ticked)`, "") : new Option(text, value)));
  return make("select", new Option(UNKNOWN, blank ? "unknown" : ""), ...options);
}

function field(input) {
  if (!fields.has(input.name)) {
    const id = `field${fields.size}`;
    const mayBeNegative = (input.possible[0] ?? input.usual?.[0] ?? -1) < 0;
    const control = input.choices.length ? list(input) : Object.assign(make("input"), { inputMode: mayBeNegative ? "text" : "decimal" });
    const hint = Object.assign(make("small"), { id: `${id}-hint` });
    const tick = Object.assign(make("input"), { type: "checkbox" });
    const confirmation = Object.assign(make("label", tick, make("span")), { className: "confirm" });
    control.id = id;
    control.setAttribute("aria-describedby", hint.id);
    // A confirmation holds for one value only.
    control.addEventListener("input", () => (tick.checked = false));
    const box = make("div", Object.assign(make("label", input.heading), { htmlFor: id }), control, hint);
    fields.set(input.name, { control, hint, tick, confirmation, box });
  }
  return fields.get(input.name);
}

const isOutside = (value, range) => Boolean(range) && (value < (range[0] ?? -Infinity) || value > (range[1] ?? Infinity));

function read(input, { control, tick }) {
  const unknown = { value: input.fill, missing: true, text: "unknown", hint: input.hint };
  if (input.choices.length) return control.selectedIndex > 0 ? input.choices[control.selectedIndex - 1] : unknown;
  const typed = control.value.trim().replace("−", "-");
  if (!typed) return unknown;
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(typed)) return { fault: true, hint: "The comma could mean thousands or decimals. Drop it, or use a point." };
  const value = Number(typed.replace(",", "."));
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(typed) || !Number.isFinite(value)) return { fault: true, hint: `Type a number${input.unit ? ` in ${input.unit}` : ""}, with no unit.` };
  if (input.codes.includes(value)) return { ...unknown, hint: `In the study, ${value} means unknown.` };
  if (isOutside(value, input.possible)) return { fault: true, impossible: true, hint: `This is not possible. Check it and its unit. It must be ${input.limits}.` };
  const [unusual, far] = [input.usual, input.plausible].map((range) => isOutside(value, range));
  const doubt = far ? "This is far outside the study's values. Check it and its unit. " : unusual ? "This is unusual. Check it and its unit. " : "";
  return { value, text: `${value} ${input.unit}`.trim(), unusual, far, unconfirmed: far && !tick.checked, hint: doubt + input.hint };
}

function update() {
  const entries = new Map();
  for (const input of model.inputs) {
    const { control, hint, confirmation, box } = field(input);
    const entry = read(input, field(input));
    control.setAttribute("aria-invalid", Boolean(entry.fault));
    Object.assign(hint, { textContent: entry.hint ?? "", className: entry.unusual ? "doubt" : "" });
    confirmation.lastChild.textContent = `I have checked: ${entry.text} is right`;
    if (!entry.far) confirmation.remove();
    else if (!confirmation.parentNode) box.append(confirmation);
    entries.set(input.name, entry);
  }
  const { summary, reasons } = result(model, entries);
  output.replaceChildren(...summary);
  document.getElementById("reasons").replaceChildren(...reasons);
}

// The address names the model, so that a link, a reload, Back and Forward all agree with the list.
function show() {
  model = models.find(({ name }) => location.hash === `#${encodeURIComponent(name)}`) ?? models[0];
  picker.selectedIndex = models.indexOf(model);
  sheet.replaceChildren(...model.inputs.map((input) => field(input).box));
  document.getElementById("cautions-title").textContent = `Cautions about ${model.title}`;
  document.getElementById("cautions").replaceChildren(...model.cautions.map((line) => make("li", line)));
  document.getElementById("validation").replaceChildren(...model.validation.map((line) => make("p", line)));
  update();
}

picker.addEventListener("change", () => {
  history.replaceState(null, "", `#${encodeURIComponent(models[picker.selectedIndex].name)}`);
  show();
});
for (const event of ["hashchange", "pageshow"]) addEventListener(event, show);
form.addEventListener("input", update);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", (event) => {
  event.preventDefault();
  // Also the fields of the other model, which are not on show.
  for (const { control, tick } of fields.values()) {
    Object.assign(control, control.options ? { selectedIndex: 0 } : { value: "" });
    tick.checked = false;
  }
  update();
  document.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
});
show();
