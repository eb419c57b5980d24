// The tools for studying a file, and the ways to them.

import { formatLink } from "../link.js";
import { emit, h } from "../ui/dom.js";
import { hexOffset } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { chooseSides, diffView, ORIGINAL } from "./diff.js";
import { holdingsView } from "./holdings.js";
import { seeView } from "./see.js";
import { templateView } from "./template.js";
import { startTracing } from "./trace.js";

/** @import { Document } from "../protocol.js" */
/** @typedef {Record<string, string>} Keys */

/**
 * A view's context, with the link's keys and a way to say what the tool's own now are.
 * @typedef {import("../views/view.js").Context & { keys: Keys, setKeys: (own: Keys) => void }} Context
 */

/**
 * @param {Document} shown
 * @param {Context} context
 * @returns {import("../views/view.js").StageView}
 */
export function makeTool(shown, context) {
  const { path } = shown;
  const href = formatLink({ path, keys: {} });
  const label = "Close this tool";
  const close = h(
    "a",
    { href, class: "close-tool", "data-inner": true, title: label, "aria-label": label },
    icon("close"),
  );
  if ("diff" in context.keys) return diffView(path, context, close);
  if ("holds" in context.keys) return holdingsView(path, context, close);
  if (shown.layers.length === 0) throw new Error("This tool needs a file, and this is a folder.");
  if ("as" in context.keys) return seeView(path, context, close);
  return templateView(shown, context, shown.view.type !== "unknown" && close);
}

/**
 * @param {import("../changes/commands.js").Page} page
 * @param {import("../sources/opener.js").Opener} opener
 * @param {() => void} filter
 * @returns {import("../commands.js").Command[]}
 */
export function studyCommands(page, opener, filter) {
  const { stage, changes, loader } = page;
  if (!stage.shown) return [];
  const { path, layers, view } = stage.shown;
  /** @type {(keys: Keys, at?: string) => void} */
  const go = (keys, at = path) => emit(stage, "navigate", { path: at, keys });
  /** @param {string} as */
  const see = async (as) => {
    const from = hexOffset(stage.bytes.selection?.start ?? 0);
    const { isBigEndian } =
      view.type === "unknown" ? await loader.study({ verb: "clues", path }) : layers[0];
    go({ as, from, endian: isBigEndian ? "big" : "little" });
  };
  const compare = async () => {
    const sides = await chooseSides(page, opener);
    if (sides) go({ diff: sides[0] }, sides[1]);
  };
  /** @type {[unknown, string, () => unknown][]} */
  const offers = [
    [true, "Compare two files, folders or discs…", compare],
    [
      changes.in(loader.sources).length,
      "Compare my changes with the original",
      () => go({ diff: ORIGINAL }, ""),
    ],
    [view.type === "model" && !stage.hasTool, "Trace a pixel", () => startTracing(stage)],
    [["listing", "catalogue"].includes(view.type), "Map what it holds", () => go({ holds: "1" })],
    [view.type === "listing", "Show its models together", () => go({ together: "placed" })],
    [layers.length, "Dissect it by a template", () => go({ ksy: "" })],
    [layers.length, "See the bytes as points or triangles", () => see("points")],
    [layers.length, "See the bytes as a picture", () => see("picture")],
    [true, "Query every file with jq", filter],
  ];
  return offers
    .filter(([applies]) => applies)
    .map(([, label, run]) => ({ label, group: "Study", run }));
}
