// What a page with verdicts does in the browser. It only rearranges what the page already holds.
(() => {
  "use strict";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const typeset = () => window.MathJax?.startup?.promise ?? Promise.resolve();

  function button(text, className, action) {
    const made = Object.assign(document.createElement("button"), { type: "button", textContent: text, className });
    made.addEventListener("click", action);
    return made;
  }

  // The rows of one display stand in separate bands, so their columns are aligned here, if there is room.
  function alignColumns() {
    const displays = all(".dv-display").map((display) => all(".dv-tabbed", display)).filter((rows) => rows.length > 1);
    displays.flat().forEach((row) => (row.style.gridTemplateColumns = ""));
    const measured = displays.map((rows) => {
      const widths = [];
      for (const row of rows) {
        [...row.children].forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.getBoundingClientRect().width)));
      }
      const fits = (row) => {
        const needed = widths.slice(0, row.children.length - 1).reduce((sum, width) => sum + width, 0);
        const room = row.parentElement.clientWidth;
        return !room || widths[0] < room / 8 || needed + row.lastElementChild.offsetWidth < room;
      };
      return { rows, widths, isAligned: rows.every(fits) };
    });
    for (const { rows, widths, isAligned } of measured) {
      rows[0].closest(".dv-display").classList.toggle("dv-aligned", isAligned);
      for (const row of isAligned ? rows : []) {
        row.style.gridTemplateColumns = [...widths.slice(0, row.children.length - 1).map((width) => `${width}px`), "max-content"].join(" ");
      }
    }
  }

  // A site leaves folded formulas until they are opened.
  function typesetOpened({ target }) {
    if (!target.open) return;
    typeset().then(() => {
      const waiting = all(".math", target).filter((it) => !it.firstElementChild && !it.closest("details:not([open]) > .dv-folded"));
      if (waiting.length) window.MathJax?.typesetPromise?.(waiting);
    });
  }

  function addCopyButton(box) {
    const source = box.querySelector("pre");
    const copy = button("Copy", "dv-copy", async () => {
      try {
        await navigator.clipboard.writeText(source.textContent);
        copy.textContent = "Copied";
      } catch {
        getSelection().selectAllChildren(source);
        copy.textContent = "Selected";
      }
      setTimeout(() => (copy.textContent = "Copy"), 2000);
    });
    box.prepend(copy);
  }

  // Leave only `kept`, and the headings above them.
  function narrow(parent, kept) {
    for (const child of parent.children) {
      if (kept.includes(child) || child.matches("h1, h2, h3, h4, h5, h6, .dv-title, .dv-totals, .dv-source")) continue;
      if (kept.some((it) => child.contains(it))) narrow(child, kept);
      else child.classList.add("dv-filtered");
    }
  }

  function filterSteps(totals, status) {
    const has = (line) => line.matches(`.dv-${status}`) || (!line.matches(".dv-erratum") && line.querySelector(`.dv-verdict .dv-badge.dv-${status}`));
    // A step that begins with its relation sign needs the line above.
    const above = (line) => (line.querySelector(".dv-continues") && line.previousElementSibling) || [];
    if (status) narrow(totals.parentElement, all(".dv-line", totals.parentElement).filter(has).flatMap((line) => [line, above(line)].flat()));
    alignColumns();
  }

  function filterPages(totals, status) {
    const overview = totals.parentElement;
    const column = all(".dv-total", totals).findIndex((total) => total.matches(`.dv-of-${status}`)) + 1;
    for (const row of all(".dv-pages tbody tr", overview)) {
      row.classList.toggle("dv-filtered", column > 0 && !Number(row.cells[column].textContent));
      row.querySelector("a").search = status && `verdict=${status}`;
    }
    overview.querySelector(".dv-refutations")?.classList.toggle("dv-filtered", !["", "refuted"].includes(status));
  }

  // The counts become switches. The verdict is kept in the address, so that going back keeps the filter.
  function addFilter(totals) {
    const switches = new Map();
    function show(status) {
      all(".dv-filtered", totals.parentElement).forEach((it) => it.classList.remove("dv-filtered"));
      (totals.closest(".dv-overview") ? filterPages : filterSteps)(totals, status);
      switches.forEach((it, own) => it.setAttribute("aria-pressed", own === status));
    }
    function choose(status) {
      const address = new URL(location);
      if (status) address.searchParams.set("verdict", status);
      else address.searchParams.delete("verdict");
      history.replaceState(null, "", address);
      show(status);
    }
    for (const total of all(".dv-total:not(.dv-of-given)", totals)) {
      const status = total.className.match(/dv-of-(\w+)/)[1];
      const made = button("", "dv-switch", () => choose(made.ariaPressed === "true" ? "" : status));
      made.title = "Show only these";
      total.replaceWith(made);
      made.append(total);
      switches.set(status, made);
    }
    if (!switches.size) return;
    switches.set("", button("Show all", "dv-switch dv-all", () => choose("")));
    totals.append(switches.get(""));
    const wanted = new URLSearchParams(location.search).get("verdict");
    show(switches.has(wanted) ? wanted : "");
    // A link to a premise must not lead to something that is hidden.
    document.addEventListener("click", ({ target }) => {
      const anchor = target.closest("a[href^='#']")?.hash.slice(1);
      if (document.getElementById(anchor)?.closest(".dv-filtered")) choose("");
    });
  }

  all(".dv-copyable").forEach(addCopyButton);
  all(".dv-totals").forEach(addFilter);
  document.addEventListener("toggle", typesetOpened, true);
  addEventListener("resize", alignColumns);
  addEventListener("load", async () => {
    await typeset();
    alignColumns();
    // Typesetting has moved the place that the address names.
    if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
      document.querySelector(":target")?.scrollIntoView({ behavior: "instant" });
    }
    document.documentElement.classList.add("dv-ready");
  });
})();
