/**
 * Gives a `role="tablist"` its behaviour. Each tab names its panel in `aria-controls`.
 * @param {HTMLElement} list
 * @param {(id: string) => void} [onChoose] given the panel's id, in place of showing the panel
 * @returns {(id: string) => void} shows a panel
 */
export function tabs(list, onChoose) {
  const all = /** @type {HTMLElement[]} */ ([...list.querySelectorAll('[role="tab"]')]);
  const panelOf = (/** @type {Element} */ tab) => tab.getAttribute("aria-controls") ?? "";

  /** @param {string} id */
  function show(id) {
    for (const tab of all) {
      const chosen = panelOf(tab) === id;
      tab.setAttribute("aria-selected", String(chosen));
      tab.tabIndex = chosen ? 0 : -1;
      document.getElementById(panelOf(tab))?.toggleAttribute("hidden", !chosen);
      if (chosen) {
        const [inner, outer] = [tab.getBoundingClientRect(), list.getBoundingClientRect()];
        list.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
      }
    }
  }

  const choose = onChoose ?? show;
  all.forEach((tab, index) => {
    tab.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      choose(panelOf(tab));
    });
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined || event.altKey || event.metaKey) return;
      event.preventDefault();
      const next = all[(to + all.length) % all.length];
      next.focus();
      choose(panelOf(next));
    });
  });
  return show;
}

const PAGE_TITLE = document.title;

/**
 * Puts what is on show before the page's own title, for bookmarks and the history.
 * @param {...(string | null | undefined)} parts the most particular first
 */
export function nameThePage(...parts) {
  const title = [...parts, PAGE_TITLE].filter(Boolean).join(" · ");
  if (document.title !== title) document.title = title;
}
