// What fills the stage for anything but a model.

import { h } from "../ui/dom.js";
import { catalogueView } from "./catalogue.js";
import { coloursView } from "./colours.js";
import { underHeading } from "./disc.js";
import { listingView } from "./listing.js";
import { messagesView } from "./messages.js";
import { picturesView } from "./pictures.js";
import { scrolledPlace } from "./place.js";
import { PlayerView } from "./player.js";
import { programView } from "./program.js";
import { scriptView } from "./script.js";
import { soundView } from "./sound.js";
import { treeView } from "./tree.js";

/** @import { Document, Span } from "../protocol.js" */

/**
 * @typedef {object} StageView
 * @property {HTMLElement} element
 * @property {() => Promise<unknown>} [draw] Called once it is in the page.
 * @property {(span: Span | null) => void} [mark] Shows what the selected bytes belong to.
 * @property {() => ViewPlace} [place]
 * @property {(place: ViewPlace) => void} [returnTo] Called after `draw`.
 *
 * @typedef {object} ViewPlace Where the user is in a view.
 * @property {number} scroll
 * @property {boolean} hasFocus
 * @property {number} cursor The item that the keys are on, or -1.
 * @property {string} [filter] Whatever else decides which items are shown, and where.
 *
 * @typedef {object} Context
 * @property {import("../loader/loader.js").Loader} loader
 * @property {import("../panes/listings.js").Listings} listings
 * @property {import("../changes/commands.js").Page} page
 * @property {(path: string) => void} navigate
 * @property {(span: Span) => void} select
 * @property {AbortSignal} signal Aborted when the view is taken down.
 */

/**
 * @param {Document} shown
 * @param {Context} context
 * @returns {StageView | null}
 */
export function makeView(shown, context) {
  const [view, { path, banner }] = [ownView(shown, context), shown];
  return view && banner !== null ? underHeading(view, path, banner, context) : view;
}

/**
 * @param {Document} shown
 * @param {Context} context
 * @returns {StageView | null}
 */
function ownView({ path, view }, context) {
  switch (view.type) {
    case "listing":
      return listingView(path, context);
    case "catalogue":
      return catalogueView(view.shelves, context);
    case "code":
      return scriptView(path, view.lines, context);
    case "tree":
      return treeView(view.items, context);
    case "pictures":
      return picturesView(path, view, context);
    case "player":
      return new PlayerView(path, view.tracks, context);
    case "program":
      return programView(path, view.start, context);
    case "messages":
      return messagesView(path, view.messages, context);
    case "colours":
      return coloursView(view.colours, context);
    case "sound":
      return soundView(view.wav, context);
    case "text":
      return textView(view.text);
    default:
      return null;
  }
}

/**
 * In pieces, of which the browser lays out only those in sight.
 * @param {string} text
 */
function textView(text) {
  const pieces = text.replace(/\r\n?/g, "\n").match(/(?:[^\n]*\n){1,100}|[^\n]+/g) ?? [];
  const properties = { class: "text-view", tabindex: 0, role: "document", "aria-label": "Text" };
  const element = h("div", properties, ...pieces.map((piece) => h("pre", {}, piece)));
  return { element, ...scrolledPlace(element, "pre") };
}
