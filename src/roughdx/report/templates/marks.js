// A chart is one tab stop. Left and right move along a curve, and up and down between curves.
const tip = document.getElementById("tip");

function makeTraceable(box) {
  // A line has many facts, so only its dots stand for one.
  const marks = [...box.querySelectorAll(".role-mark:not(.mark-line, .mark-area) > *")].filter((mark) => mark.__data__?.datum?.fact);
  const dots = new Set(marks.filter((mark) => !mark.parentNode.matches(".mark-rule")).map((mark) => mark.__data__.datum.fact));
  for (const mark of marks) {
    mark.dataset.mark = mark.__data__.datum.fact;
    // An interval's line has a dot that speaks for it.
    if (mark.parentNode.matches(".mark-rule") && dots.has(mark.dataset.mark)) continue;
    mark.setAttribute("role", "link");
    mark.setAttribute("aria-label", tipLines(mark).join(", ") || mark.dataset.mark);
    mark.tabIndex = -1;
  }
  const first = box.querySelector("[tabindex]");
  if (first) first.tabIndex = 0;
}

const tipLines = (mark) => Object.entries(mark.__data__.tooltip ?? {}).map((pair) => pair.join(": "));

function showTip({ target }) {
  const lines = target.matches?.("[data-mark]") ? tipLines(target) : [];
  tip.hidden = !lines.length;
  if (tip.hidden) return;
  tip.replaceChildren(...lines.map((line) => make("div", line)));
  const { left, top, bottom } = target.getBoundingClientRect();
  const above = top - tip.offsetHeight - 10;
  tip.style.left = `${scrollX + Math.max(4, Math.min(left, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${scrollY + (above > 0 ? above : bottom + 10)}px`;
}

function neighbour(mark, key) {
  const all = [...mark.closest(".chart").querySelectorAll("[tabindex]")];
  const curveOf = ({ __data__: { datum } }) => JSON.stringify([datum.model, datum.truth, datum.ranking, datum.trainer, datum.trainer && datum.start]);
  const curves = [...new Set(all.map(curveOf))].map((curve) => all.filter((point) => curveOf(point) === curve));
  const at = curves.findIndex((curve) => curve.includes(mark));
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  if (key === "Home" || key === "End") return curves[at].at(key === "Home" ? 0 : -1);
  const along = curves.length === 1 || (curves[at].length > 1 && (key === "ArrowLeft" || key === "ArrowRight"));
  if (along) return curves[at].at((curves[at].indexOf(mark) + step) % curves[at].length);
  const other = curves.at((at + step) % curves.length);
  return other[Math.min(curves[at].indexOf(mark), other.length - 1)];
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") tip.hidden = true;
  if (!event.target.matches("[data-mark]") || !/^(Arrow|Home|End)/.test(event.key) || event.altKey) return;
  event.preventDefault();
  const next = neighbour(event.target, event.key);
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
});
document.addEventListener("pointerover", showTip);
document.addEventListener("focusin", showTip);

