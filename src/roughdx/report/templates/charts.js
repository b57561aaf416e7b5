const specs = JSON.parse(document.getElementById("charts").textContent);

// A chart is one tab stop; the arrow keys move between its marks.
function makeTraceable(box) {
  const marks = [...box.querySelectorAll(".role-mark:not(.mark-line) > *")].filter((mark) => mark.__data__?.datum?.fact);
  for (const mark of marks) {
    mark.dataset.mark = mark.__data__.datum.fact;
    mark.tabIndex = mark === marks[0] ? 0 : -1;
  }
  box.addEventListener("keydown", (event) => {
    const move = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!move) return;
    event.preventDefault();
    marks.at((marks.indexOf(event.target) + move) % marks.length).focus();
  });
}

for (const box of document.querySelectorAll("[data-chart]")) {
  await vegaEmbed(box, specs[box.dataset.chart], { renderer: "svg", actions: false });
  makeTraceable(box);
}
document.body.dataset.drawn = "yes";
