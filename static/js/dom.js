const SYSTEM_CALM = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Finds an element that the page's template is known to contain.
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement}
 */
export function find(selector, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof HTMLElement)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string>} [attributes]
 * @returns {HTMLElement}
 */
export function create(tag, attributes = {}) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/**
 * Leaves equal text alone, so that live regions do not repeat themselves.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Marks one of the elements as the current one.
 * @param {Element[]} elements
 * @param {number} current
 */
export function markCurrent(elements, current) {
  elements.forEach((element, index) => {
    element.ariaCurrent = index === current ? "true" : null;
  });
}

export function prefersReducedMotion() {
  return document.body.dataset.calm === "on" || SYSTEM_CALM.matches;
}

/**
 * @param {string} selector A `<template>` with one element in it.
 * @returns {HTMLElement}
 */
export function fromTemplate(selector) {
  const template = /** @type {HTMLTemplateElement} */ (find(selector));
  return find("*", /** @type {DocumentFragment} */ (template.content.cloneNode(true)));
}

/** What the server has put into the page for its script to start from. */
export function startData() {
  return JSON.parse(find("#start").textContent ?? "");
}
