// What a game holds, by the names that players know, as shelves of cards.

import { h } from "../ui/dom.js";
import { pathLink } from "../ui/path-link.js";

/** @import { Card, Shelf } from "../protocol.js" */

/** @param {Card} card */
function cardElement({ title, detail, place, links }) {
  const others = links.map((link) => pathLink(link.place, link.label));
  return h(
    "li",
    {},
    pathLink(place, h("strong", {}, title), h("span", { class: "muted" }, detail)),
    others.length > 0 && h("div", { class: "links" }, ...others),
  );
}

/**
 * @param {Shelf[]} shelves
 * @returns {import("./view.js").StageView}
 */
export function catalogueView(shelves) {
  const sections = shelves.map(({ title, cards }) =>
    h("section", {}, h("h2", {}, title), h("ul", {}, ...cards.map(cardElement))),
  );
  const filter = h("input", { type: "search", placeholder: "Filter", "aria-label": "Filter" });
  filter.oninput = () => {
    const words = filter.value.toLowerCase().split(" ");
    for (const section of sections) {
      const cards = [...section.querySelectorAll("li")];
      for (const card of cards) {
        card.hidden = !words.every((word) => card.textContent.toLowerCase().includes(word));
      }
      section.hidden = cards.every((card) => card.hidden);
    }
  };
  const body = h("div", { class: "shelves" }, ...sections);
  return { element: h("div", { class: "catalogue" }, h("div", { class: "bar" }, filter), body) };
}
