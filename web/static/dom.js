// DOM helpers. Strings are always inserted as text, never as HTML.

export const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * The element with this id, which the page must have.
 * @param {string} id
 * @returns {HTMLElement}
 */
export function byId(id) {
  return byIdAs(id, HTMLElement);
}

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function byIdAs(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) {
    throw new Error(`the page has no ${kind.name} called ${id}`);
  }
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} [attributes]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

/**
 * Replaces an element's children only if they differ. The focus stays with the control that has the
 * same link, or else the same place.
 * @param {HTMLElement} element
 * @param {Node[]} children
 */
export function replaceIfChanged(element, children) {
  const old = element.childNodes;
  if (old.length === children.length && children.every((child, index) => child.isEqualNode(old[index]))) {
    return;
  }
  const controls = () => [...element.querySelectorAll("a, button")].filter((it) => it instanceof HTMLElement);
  const place = controls().findIndex((it) => it === document.activeElement);
  const link = document.activeElement instanceof HTMLAnchorElement ? document.activeElement.href : null;
  element.replaceChildren(...children);
  if (place >= 0) {
    const same = controls().find((it) => it instanceof HTMLAnchorElement && it.href === link);
    (same ?? controls()[place])?.focus({ preventScroll: true });
  }
}

/**
 * The event's target or its nearest ancestor that matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export function closest(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * The URL of a path on this site, wherever a proxy has mounted it.
 * @param {string} path
 * @returns {URL}
 */
export function address(path) {
  return new URL(path, new URL(document.body.dataset.root ?? "./", location.href));
}

/**
 * @param {number} number
 * @returns {string}
 */
export function grouped(number) {
  return number.toLocaleString("en");
}

/**
 * Such as `2:05`.
 * @param {number} seconds
 * @returns {string}
 */
export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
