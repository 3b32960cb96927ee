import "../widgets/display-choice.js";
import "../widgets/featured-games.js";
import "../widgets/picture-gallery.js";
import { showToast } from "../widgets/toast-stack.js";

document.addEventListener("keydown", (event) => {
  const isTyping =
    event.target instanceof Element && event.target.matches("input, textarea, select");
  if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    document.getElementById("search-words")?.focus();
  }
});

// Errors do not bubble, hence the capture. Removing the picture uncovers its stand-in.
document.addEventListener("error", (event) => dropIfBroken(event.target), { capture: true });
document.querySelectorAll("[data-has-stand-in]").forEach(dropIfBroken);

/** @param {EventTarget | null} picture */
function dropIfBroken(picture) {
  if (!(picture instanceof HTMLImageElement && "hasStandIn" in picture.dataset)) return;
  if (picture.complete && picture.currentSrc && !picture.naturalWidth) picture.remove();
}

for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  document.addEventListener(failure, () => showToast("That did not load. Please try again."));
}

// The sidebar's navigation is replaced with each list, and its groups stay as they were opened.
/** @type {string[]} */
let openGroups = [];

document.addEventListener("htmx:beforeSwap", () => {
  openGroups = [...document.querySelectorAll("#navigation details[open]")].map((group) => group.id);
});

document.addEventListener("htmx:afterSwap", () => {
  for (const id of openGroups) document.getElementById(id)?.setAttribute("open", "");
  const sidebar = document.getElementById("sidebar");
  if (sidebar?.matches(":popover-open")) sidebar.hidePopover();
});

document.addEventListener("htmx:afterSettle", () => {
  for (const link of document.querySelectorAll("a[data-comes-back]")) {
    if (link instanceof HTMLAnchorElement) {
      link.search = new URLSearchParams({ next: location.pathname + location.search }).toString();
    }
  }
});
