// The bare viewer that another page can frame.

import { formatLink } from "../link.js";
import { byId, h } from "../ui/dom.js";

const way = h("a", { id: "full-view", target: "_blank", rel: "noopener" }, "Open in Hexcavate");

/**
 * Says whether the page is now bare.
 * @param {string | undefined} embed The link's key.
 * @param {() => import("../link.js").Link} current
 */
export function showEmbedded(embed, current) {
  const isEmbedded = embed !== undefined && embed !== "0";
  document.documentElement.classList.toggle("embedded", isEmbedded);
  way.onpointerdown = way.onfocus = () => {
    const { path, keys } = current();
    way.href = formatLink({ path, keys: { ...keys, embed: "0" } });
  };
  way.href = location.hash.replace(/([?&]embed)(=[^&]*)?(?=&|$)/, "$1=0");
  if (isEmbedded) byId("stage").append(way);
  else way.remove();
  return isEmbedded;
}
