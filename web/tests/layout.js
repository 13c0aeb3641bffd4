// Finds what is wrong with the layout of a page. The function runs in the browser.

/** Returns a sentence for each fault. */
export function layoutFaults(hasTouch) {
  const faults = [];
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest(".spoken, .spent, .gain, option");
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";

  const checkText = (node) => {
    const text = node.textContent.trim();
    const range = new Range();
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect();
    const parent = node.parentElement;
    // A rival's name is cut short under their board, and stands whole in the standings beside it.
    if (parent.matches("#rivals figcaption")) {
      return;
    }
    let canScroll = false;
    for (let outer = parent; outer; outer = outer.matches("dialog") ? null : outer.parentElement) {
      const style = getComputedStyle(outer);
      const room = outer.getBoundingClientRect();
      canScroll ||= scrolls(style.overflowY);
      const clips = style.overflowX !== "visible" || outer.matches("button:not(.name), .button, .tile, .figures > *");
      // The box of a line of text is taller than its letters.
      const isOutside =
        box.left < room.left - 1 ||
        box.right > room.right + 1 ||
        (!canScroll && (box.top < room.top - 4 || box.bottom > room.bottom + 4));
      if ((clips || outer === document.documentElement) && isOutside) {
        faults.push(`"${text}" is clipped by ${outer.id || outer.className || outer.tagName}`);
      }
    }
    const lines = new Set([...range.getClientRects()].map((line) => Math.round(line.top))).size;
    const isLabel = parent.closest("dt, th, h1, h2, .button, button:not(.name)") && !/WWW|\//.test(text);
    if (isLabel && lines > text.split(/[\s-]/).length) {
      faults.push(`"${text}" breaks within a word`);
    }
    if (/(^|\s)\/[a-z]/.test(text) || /\w_per_|idle_minutes/.test(text)) {
      faults.push(`"${text}" talks like a terminal`);
    }
  };

  const texts = document.createTreeWalker(top, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (texts.currentNode.textContent.trim() && isShown(texts.currentNode.parentElement)) {
      checkText(texts.currentNode);
    }
  }
  for (const element of [document.documentElement, ...top.querySelectorAll("[data-scrolls]"), top]) {
    if (element.scrollWidth > element.clientWidth) {
      faults.push(`${element.id || element.tagName} scrolls sideways`);
    }
  }
  // A link within a sentence is as tall as its line.
  const controls = [...top.querySelectorAll("a, button, summary, input, select")];
  for (const control of controls.filter(
    (it) => hasTouch && isShown(it) && !it.matches(":is(p, li, h1, #message) :not(.button)"),
  )) {
    const { width, height } = control.getBoundingClientRect();
    if (Math.min(width, height) < 43.5) {
      faults.push(`"${control.textContent || control.id}" is ${Math.round(width)} by ${Math.round(height)} px`);
    }
  }
  return faults;
}
