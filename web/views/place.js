// Keeping the user's place in a view whose items are all in the document.

/**
 * @param {HTMLElement} scroller
 * @param {string} selector Of its items.
 * @returns {Required<Pick<import("./view.js").StageView, "place" | "returnTo">>}
 */
export function scrolledPlace(scroller, selector) {
  const items = () => /** @type {HTMLElement[]} */ ([...scroller.querySelectorAll(selector)]);
  // Safari does not focus a link or button that is clicked.
  /** @type {Element | null} */
  let clicked = null;
  scroller.addEventListener("click", ({ target }) => {
    clicked = /** @type {Element} */ (target).closest(selector);
  });
  return {
    place() {
      const { activeElement } = document;
      const isInside = scroller.contains(activeElement);
      const current = isInside ? activeElement : clicked;
      const cursor = items().indexOf(/** @type {HTMLElement} */ (current));
      const hasFocus = isInside || (cursor >= 0 && activeElement === document.body);
      return { scroll: scroller.scrollTop, cursor, hasFocus };
    },
    returnTo({ scroll, cursor, hasFocus }) {
      scroller.scrollTop = scroll;
      if (hasFocus) (items()[cursor] ?? scroller).focus({ preventScroll: true });
    },
  };
}
