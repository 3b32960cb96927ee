/** Gives a screen reader the names and roles that some of Django's admin widgets lack. */

/** @type {Record<string, (field: Element) => string>} */
const NAMES = {
  ":is(.tabular, #result_list) td :is(input:not([type=hidden]), select, textarea)": columnOf,
  ".select2-search--inline input": labelOf,
  ".select2-selection--single, .select2-selection--single [role=textbox]": labelOf,
  ".datetime .vDateField": (field) => `${labelOf(field)} date`,
  ".datetime .vTimeField": (field) => `${labelOf(field)} time`,
};
const ROLES = {
  "ul > .select2-selection__clear": "listitem",
  ".search-label-icon": "img",
};

/** @param {Element} field */
function columnOf(field) {
  const column = field.closest("td")?.cellIndex ?? 0;
  return field.closest("table")?.rows[0]?.cells[column]?.textContent?.trim() ?? "";
}

/** @param {Element} field */
function labelOf(field) {
  return field.closest(".flex-container")?.querySelector("label")?.textContent?.trim() ?? "";
}

function mend() {
  for (const [selector, nameOf] of Object.entries(NAMES)) {
    for (const field of document.querySelectorAll(selector)) field.ariaLabel ||= nameOf(field);
  }
  for (const [selector, role] of Object.entries(ROLES)) {
    for (const part of document.querySelectorAll(selector)) part.role = role;
  }
}

mend();
// The widgets are built after the page has loaded, and again as they are used.
new MutationObserver(mend).observe(document.body, { subtree: true, childList: true });
