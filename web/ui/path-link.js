import { formatLink } from "../link.js";
import { h } from "./dom.js";

/**
 * A link to a place in the open source. The page follows it without losing its view options.
 * @param {import("../link.js").Link} link
 * @param {...import("./dom.js").Child} children
 */
export const pathLink = (link, ...children) =>
  h("a", { href: formatLink(link), "data-inner": true }, ...children);
