// A figure that is partly under the fixed column may have lost its sign, so it is not shown at all.
document.addEventListener("scroll", ({ target }) => {
  if (!target.matches?.(".scroll")) return;
  const content = document.createRange();
  const cells = [...target.querySelectorAll("tbody tr > th:first-child ~ td:not(.text, .name)")];
  const covered = cells.map((cell) => {
    content.selectNodeContents(cell);
    return content.getBoundingClientRect().left < cell.parentElement.cells[0].getBoundingClientRect().right;
  });
  cells.forEach((cell, at) => cell.classList.toggle("covered", covered[at]));
}, true);
