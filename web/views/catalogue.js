// What a game holds, by the names that players know, as shelves of cards.

import { toCanvas } from "../ui/bitmap.js";
import { h } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";
import { scrolledPlace } from "./place.js";

/** @import { Card, Shelf } from "../protocol.js" */

/**
 * Fills each frame with its picture once it is in sight.
 * @param {import("./view.js").Context} context
 */
function pictureLoader({ loader, signal }) {
  const observer = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      const path = target.getAttribute("data-path") ?? "";
      loader.ask({ verb: "frames", path, sequence: 0 }).then(
        ([first]) => first && target.append(toCanvas(first.bitmap)),
        // Opening the picture itself says what is wrong with it.
        () => target.remove(),
      );
    }
  });
  signal.addEventListener("abort", () => observer.disconnect());
  return observer;
}

/**
 * @param {Card} card
 * @param {IntersectionObserver} pictures
 */
function cardElement({ title, detail, place, picture, figures, warning, links }, pictures) {
  const others = links.map((link) => pathLink(link.place, link.label));
  const frame = picture !== null && h("span", { class: "portrait", "data-path": picture });
  if (frame) pictures.observe(frame);
  const words = h(
    "span",
    { class: "words" },
    h("strong", {}, title),
    h("span", { class: "muted" }, detail),
    figures.length > 0 && h("small", { class: "muted" }, figures.join(" · ")),
    warning && h("small", { class: "warning" }, warning),
  );
  return h(
    "li",
    {},
    pathLink(place, frame, words),
    others.length > 0 && h("div", { class: "links" }, ...others),
  );
}

/**
 * @param {Shelf[]} shelves
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function catalogueView(shelves, context) {
  const pictures = pictureLoader(context);
  const sections = shelves.map(({ title, cards }) =>
    h(
      "section",
      {},
      h("h2", {}, title),
      h("ul", {}, ...cards.map((card) => cardElement(card, pictures))),
    ),
  );
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  const none = h("p", { class: "muted nothing", hidden: true }, "Nothing matches.");
  const sift = () => {
    const words = filter.value.toLowerCase().split(" ");
    for (const [place, section] of sections.entries()) {
      const [shelf, cards] = [shelves[place], [...section.querySelectorAll("li")]];
      for (const [at, { title, detail }] of shelf.cards.entries()) {
        const text = `${shelf.title} ${title} ${detail}`.toLowerCase();
        cards[at].hidden = !words.every((word) => text.includes(word));
      }
      section.hidden = cards.every((card) => card.hidden);
    }
    none.hidden = sections.some((section) => !section.hidden);
  };
  filter.oninput = sift;
  const body = h("div", { class: "shelves" }, none, ...sections);
  const { place, returnTo } = scrolledPlace(body, "a");
  return {
    element: h("div", { class: "catalogue" }, h("div", { class: "bar" }, filter), body),
    place() {
      const inFilter = document.activeElement === filter && { hasFocus: true, cursor: -1 };
      return { ...place(), ...inFilter, filter: filter.value };
    },
    returnTo(earlier) {
      filter.value = earlier.filter ?? "";
      sift();
      returnTo(earlier);
      if (earlier.hasFocus && earlier.cursor < 0) filter.focus();
    },
  };
}
