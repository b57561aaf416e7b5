const specs = JSON.parse(document.getElementById("charts").textContent);
const boxes = [...document.querySelectorAll("[data-chart]")];
const PRINTED_WIDTH = 340;
// For each chart that is drawn: what it was drawn for, and its view.
const drawn = new Map();
const near = new Set();

const picks = (study) => new Map([...study.querySelectorAll(".picker input")].map((one) => [one.value, one]));

async function draw(box, width = box.clientWidth) {
  const spec = specs[box.dataset.chart];
  const models = picks(box.closest(".study"));
  let shown = spec.usermeta?.models.filter((one) => models.get(one).checked);
  if (shown?.length === 0) shown = spec.usermeta.standIns;
  const state = JSON.stringify([width, shown]);
  if (!width || !window.vegaEmbed || drawn.get(box)?.state === state) return;
  drawn.get(box)?.view?.finalize();
  const now = { state };
  drawn.set(box, now);
  const params = shown && [{ name: "shown", value: shown }, { name: "shades", value: shown.map((one) => models.get(one).dataset.shade) }];
  const sized = structuredClone({ ...spec, width, ...(params && { params }) });
  now.view = (await vegaEmbed(box, sized, { renderer: "svg", actions: false, tooltip: () => {}, defaultStyle: false })).view;
  makeTraceable(box);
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
  const update = () => {
    const models = picks(study);
    for (const part of study.querySelectorAll("[data-model]")) part.classList.toggle("unpicked", !models.get(part.dataset.model).checked);
    study.querySelectorAll("[data-chart]").forEach((box) => near.has(box) && draw(box));
  };
  picker.addEventListener("change", update);
  picker.addEventListener("click", ({ target }) => {
    if (!target.matches("button")) return;
    for (const one of picks(study).values()) one.checked = target.value === "all" || one.defaultChecked;
    update();
  });
}

// Tab must not pass over a chart that is not drawn yet.
document.addEventListener("focusin", ({ target }) => {
  const section = target.closest(".section");
  for (const one of section ? [section, section.nextElementSibling] : []) one?.querySelectorAll("[data-chart]").forEach((box) => draw(box));
});
addEventListener("resize", drawNear);
// Drawing waits for nothing but its own promises, so it is done before the browser prints.
addEventListener("beforeprint", () => boxes.forEach((box) => draw(box, box.closest(".grid, .answers") ? PRINTED_WIDTH : 2 * PRINTED_WIDTH)));
addEventListener("afterprint", drawNear);
