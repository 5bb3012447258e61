// Code, equations and tables are tab stops only while they are too wide and must be scrolled.
(() => {
  "use strict";

  const boxes = document.querySelectorAll(
    "article :is(pre, .katex-display, .cell_output > .output, .pst-scrollable-table-container)",
  );
  const observer = new ResizeObserver((entries) => {
    const shown = entries.map(({ target }) => target).filter((box) => box.clientWidth);
    const scrolls = shown.map((box) => box.scrollWidth > box.clientWidth); // all reads, then writes
    shown.forEach((box, i) => (box.tabIndex = scrolls[i] ? 0 : -1));
  });
  function measure() {
    observer.disconnect();
    for (const box of boxes) observer.observe(box);
  }
  measure();
  document.fonts.addEventListener("loadingdone", measure); // a font changes an equation's width
})();
