const specs = JSON.parse(document.getElementById("charts").textContent);
const config = {
  font: "system-ui, sans-serif",
  axis: { labelFontSize: 11, titleFontSize: 12, titleFontWeight: 600, gridColor: "#e8ebee", labelLimit: 150 },
  legend: { labelFontSize: 11, symbolOpacity: 1 },
  view: { stroke: null },
};

for (const box of document.querySelectorAll("[data-chart]")) {
  const spec = { ...specs[box.dataset.chart], config, autosize: { type: "fit-x", contains: "padding" } };
  await vegaEmbed(box, spec, { renderer: "svg", actions: false });
}
document.body.dataset.drawn = "yes";
