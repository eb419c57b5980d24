// The first page's games, and its cards that each lead to one thing in the samples.

import { h } from "../ui/dom.js";

/**
 * @typedef {object} Tour A row of `web/tours/index.json`.
 * @property {string} id Its picture's name.
 * @property {string} title
 * @property {string} summary
 * @property {string} link
 * @property {string} hint What to try next.
 * @property {"pick" | "trace" | "paint"} [step] What is done for the user once the link is shown.
 * @property {string} [texture] The one to paint.
 */

/**
 * Nothing, if the list cannot be fetched.
 * @param {(tour: Tour) => void} onStart
 */
export async function gamesAndTours(onStart) {
  /** @type {{ games: string[], tours: Tour[] } | null} */
  const index = await fetch("web/tours/index.json")
    .then((response) => response.json())
    .catch(() => null);
  if (!index) return {};
  const cards = index.tours.map((tour) =>
    h(
      "a",
      {
        href: tour.link,
        class: "tour",
        onclick: (event) => event.ctrlKey || event.metaKey || event.shiftKey || onStart(tour),
      },
      h("img", { src: `web/tours/${tour.id}.jpg`, alt: "", width: 400, height: 280 }),
      h("strong", {}, tour.title),
      h("span", { class: "muted" }, tour.summary),
    ),
  );
  const games = index.games.map((game) => h("li", {}, game));
  return {
    games: h("ul", { class: "games", "aria-label": "Games that it opens" }, ...games),
    tours: h("div", { class: "tours" }, ...cards),
  };
}
