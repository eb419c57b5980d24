// The empty page, which is also where a link waits for its source.

import { version } from "../offline/offline.js";
import { forget, rememberedSources } from "../sources/remembered.js";
import { fill, h, textButton } from "../ui/dom.js";
import { icon, iconButton } from "../ui/icons.js";
import { gamesAndTours } from "./tours.js";

/** @import { Link } from "../link.js" */
/** @import { Opener } from "../sources/opener.js" */
/** @import { Sample } from "../sources/source.js" */

/** @type {Record<string, string | undefined>} */
const KNOWN_SOURCES = {
  ta: "a Total Annihilation folder",
  tak: "a Total Annihilation: Kingdoms folder",
};

/**
 * @param {Link} link
 * @param {string} lacking The name of an open source that does not have the path.
 */
function whatLinkNeeds({ path, keys }, lacking) {
  const known = Object.hasOwn(KNOWN_SOURCES, keys.src) && KNOWN_SOURCES[keys.src];
  const source = known || (keys.src ? `“${keys.src}”` : "the folder or file that it was made from");
  return h(
    "div",
    { class: "needs", role: lacking ? "alert" : null },
    h("h2", {}, "This link shows ", h("code", {}, path || "a folder")),
    h(
      "p",
      {},
      lacking && `There is no such file in ${lacking}. `,
      `Links hold no game data, so open your own copy of ${source} and the view will follow.`,
    ),
  );
}

/**
 * @param {HTMLElement} host
 * @param {Opener} opener
 * @param {Promise<Sample[]>} samples
 * @param {Link | null} waiting
 * @param {string} lacking
 * @param {(tour: import("./tours.js").Tour) => void} onTour
 */
export function showWelcome(host, opener, samples, waiting, lacking, onTour) {
  const [recent, sampleList] = [h("section", { hidden: true }), h("section", { hidden: true })];
  const pitch = h(
    "div",
    { class: "pitch" },
    h("h2", {}, "See a game’s models beside the bytes that make them."),
    h("p", { class: "muted" }, "Nothing is installed, and no file leaves this machine."),
  );
  const pickPlainly = () => opener.pickPlainly("folder", "open");
  const dropZone = h(
    "div",
    { class: "drop-zone" },
    h("p", {}, "Drop a game folder, a disc image, an archive or a model anywhere"),
    h(
      "div",
      { class: "actions" },
      textButton("Open folder…", () => opener.pick("folder", "open"), { class: "primary" }),
      textButton("Open files…", () => opener.pick("files", "open")),
    ),
    opener.hasPickers &&
      h(
        "p",
        { class: "muted hint" },
        "Game in Program Files? Drop its folder, or ",
        textButton("use the plain chooser", pickPlainly, { class: "inline" }),
        ".",
      ),
  );
  const heading = waiting ? whatLinkNeeds(waiting, lacking) : pitch;
  // The development server gathers none.
  const licences =
    version && h("a", { href: "third-party-licences.txt", class: "licences" }, "Licences");
  fill(host, h("div", { class: "sheet" }, heading, dropZone, recent, sampleList, licences));

  rememberedSources().then((sources) => {
    /** @param {{ id: string }} source */
    const fits = ({ id }) => Number(id === waiting?.keys.src);
    const rows = sources
      .sort((a, b) => fits(b) - fits(a))
      .map((source) => {
        /** @type {HTMLElement} */
        const row = h(
          "li",
          { class: fits(source) ? "fits" : null },
          h(
            "button",
            { type: "button", class: "reopen", onclick: () => opener.reopen(source, "open") },
            icon(source.handles[0].kind === "directory" ? "folder" : "other"),
            h("span", { class: "clipped" }, `Reopen ${source.name}`),
          ),
          iconButton("close", `Forget ${source.name}`, () =>
            forget(source).then(() => row.remove()),
          ),
        );
        return row;
      });
    fill(recent, h("h3", {}, "Opened before"), h("ul", {}, ...rows));
    recent.hidden = rows.length === 0;
  });
  // A link that waits has its own way on, and should not fetch the cards' pictures.
  Promise.all([samples, waiting ? null : gamesAndTours(onTour)]).then(([all, shown]) => {
    const buttons = all.map((sample) =>
      textButton(sample.title, () => opener.openSample(sample), {
        class: "sample",
        title: sample.summary,
      }),
    );
    const browse = h(
      "div",
      { class: "samples" },
      h("span", { class: "muted" }, "Browse"),
      ...buttons,
    );
    pitch.append(shown?.games ?? "");
    fill(sampleList, h("h3", {}, "No game at hand?"), shown?.tours, browse);
    sampleList.hidden = buttons.length === 0;
  });
}
