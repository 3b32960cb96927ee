/**
 * The filter panel is replaced with each change. This keeps its lists scrolled as they were,
 * and keeps a half-typed "Find a studio" from counting as a change of the filters.
 */

/** @type {[string, number][]} */
let scrolled = [];

document.addEventListener("htmx:beforeSwap", () => {
  scrolled = [...document.querySelectorAll("#filters .scrolls")].map((list) => [
    list.id,
    list.scrollTop,
  ]);
});

document.addEventListener("htmx:afterSwap", () => {
  for (const [id, top] of scrolled) document.getElementById(id)?.scrollTo({ top });
});

document.addEventListener(
  "change",
  (event) => {
    const isFinding = event.target instanceof Element && event.target.matches("[name^=find_]");
    if (isFinding) event.stopPropagation();
  },
  { capture: true },
);
