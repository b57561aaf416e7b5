// One study is on show: the one that the address is in.
{
  const studies = [...document.querySelectorAll(".study")];
  const narrow = matchMedia("(max-width: 60rem)");

  function follow() {
    const id = location.hash.slice(1);
    const target = document.getElementById(id);
    const study = target?.closest(".study") ?? studies.find((article) => article.id === id.split(".")[0]) ?? studies[0];
    for (const article of studies) article.hidden = article !== study;
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    if (target === study) scrollTo(0, 0);
    else target?.scrollIntoView();
  }

  function fit() {
    for (const menu of document.querySelectorAll(".menu")) menu.open = !narrow.matches;
  }

  // The menu marks the chapter that is being read, and lists its sections.
  const reading = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      const link = document.querySelector(`.menu li > [href="#${target.matches(".summary") ? target.closest(".study").id : target.id}"]`);
      link.parentElement.classList.toggle("here", isIntersecting);
    }
  }, { rootMargin: "-25% 0px -74% 0px" });
  document.querySelectorAll(".chapter, .summary").forEach((chapter) => reading.observe(chapter));

  document.addEventListener("click", ({ target }) => {
    const link = target.closest('a[href^="#"]:not([data-fact])');
    if (link?.hash === location.hash) follow();
    for (const panel of narrow.matches ? document.querySelectorAll("nav > details") : []) {
      if (link || !panel.contains(target)) panel.open = false;
    }
  });

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll(".text details:not([open])")];
    for (const fold of folded) fold.open = true;
  });
  addEventListener("afterprint", () => folded.forEach((fold) => (fold.open = false)));
  addEventListener("hashchange", follow);
  narrow.addEventListener("change", fit);
  fit();
  follow();
}
