const specs = JSON.parse(document.getElementById("charts").textContent);
const boxes = [...document.querySelectorAll("[data-chart]")];
const PRINTED_WIDTH = 340;
// For each chart that is drawn: what it was drawn for, and its view.
const drawn = new Map();
const near = new Set();

const picks = (study) => new Map([...study.querySelectorAll(".picker input")].map((input) => [input.value, input]));

// What stands in place of a chart that has none of the ticked models.
function offer(inputs) {
  const button = make("button", inputs.length > 1 ? "Tick its models" : "Tick its model");
  button.className = "screen";
  button.onclick = () => {
    for (const input of inputs) input.checked = true;
    inputs[0].dispatchEvent(new Event("change", { bubbles: true }));
  };
  return make("p", "This chart has none of the models on show. ", button);
}

// The ticks last as long as the tab. A browser that blocks its storage just forgets them.
function storage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

async function draw(box, width = box.clientWidth) {
  const spec = specs[box.dataset.chart];
  const models = picks(box.closest(".study"));
  const shown = spec.usermeta?.models.filter((title) => models.get(title).checked);
  const state = JSON.stringify([width, shown]);
  if (!width || !window.vegaEmbed || drawn.get(box)?.state === state) return;
  drawn.get(box)?.view?.finalize();
  const now = { state };
  drawn.set(box, now);
  const isEmpty = shown?.length === 0 && spec.usermeta.filtered;
  box.classList.toggle("empty", isEmpty);
  if (isEmpty) return box.replaceChildren(offer(spec.usermeta.models.map((title) => models.get(title))));
  const params = shown && [{ name: "shown", value: shown }, { name: "shades", value: shown.map((title) => models.get(title).dataset.shade) }];
  const sized = structuredClone({ ...spec, width, ...(params && { params }) });
  now.view = (await vegaEmbed(box, sized, { renderer: "svg", actions: false, tooltip: () => {}, defaultStyle: false })).view;
  makeTraceable(box);
}

// A chart that is out of sight must not keep the marks of models that are no longer ticked.
function erase(box) {
  if (!specs[box.dataset.chart].usermeta) return;
  drawn.get(box)?.view?.finalize();
  drawn.delete(box);
  box.replaceChildren();
}

const drawNear = () => Promise.all([...near].map((box) => draw(box)));

const watching = new IntersectionObserver(async (entries) => {
  for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
  await drawNear();
  document.body.dataset.drawn = "yes";
}, { rootMargin: "400px" });
boxes.forEach((box) => watching.observe(box));

for (const picker of document.querySelectorAll(".picker")) {
  const study = picker.closest(".study");
  const key = `${location.pathname}#${study.id}`;
  const update = () => {
    const models = picks(study);
    const changed = [...models.values()].filter((input) => input.checked !== input.defaultChecked);
    storage((kept) => kept.setItem(key, JSON.stringify(changed.map((input) => [input.value, input.checked]))));
    for (const part of study.querySelectorAll("[data-model]")) part.classList.toggle("unpicked", !models.get(part.dataset.model).checked);
    study.querySelectorAll("[data-chart]").forEach((box) => (near.has(box) ? draw(box) : erase(box)));
  };
  const saved = new Map(storage((kept) => JSON.parse(kept.getItem(key))));
  for (const [title, input] of picks(study)) input.checked = saved.get(title) ?? input.defaultChecked;
  update();
  picker.addEventListener("change", update);
  picker.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    for (const input of picks(study).values()) input.checked = target.value === "all" || input.defaultChecked;
    update();
  });
}

// Tab must not pass over a chart that is not drawn yet.
document.addEventListener("focusin", ({ target }) => {
  const section = target.closest(".section");
  for (const nearby of section ? [section, section.nextElementSibling] : []) nearby?.querySelectorAll("[data-chart]").forEach((box) => draw(box));
});
addEventListener("resize", drawNear);
// Drawing waits for nothing but its own promises, so it is done before the browser prints.
addEventListener("beforeprint", () => boxes.forEach((box) => draw(box, box.closest(".grid, .answers") ? PRINTED_WIDTH : 2 * PRINTED_WIDTH)));
addEventListener("afterprint", drawNear);
