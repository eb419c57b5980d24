// A map of what a disc or a folder holds: its bytes by folder and by format, and how many are explained.

import { joinPath, nameOf } from "../link.js";
import { isCancelled } from "../loader/loader.js";
import { fill, h, textButton } from "../ui/dom.js";
import { counted, sentence, shortSize } from "../ui/format.js";
import { pathLink } from "../ui/path-link.js";

/** @typedef {{ path: string, size: number, format?: string, share: number, isDamaged?: boolean }} Held */
/** @typedef {{ name: string, size: number, explained: number, read: number, files: Held[] }} Group */

const REDRAW_MS = 400;
const MOST_ROWS = 60;

/**
 * The largest first.
 * @param {Held[]} files
 * @param {(file: Held) => string} nameOf
 */
function grouped(files, nameOf) {
  /** @type {Map<string, Group>} */
  const groups = new Map();
  for (const file of files) {
    const name = nameOf(file);
    const group = groups.get(name) ?? { name, size: 0, explained: 0, read: 0, files: [] };
    group.size += file.size;
    group.explained += file.size * file.share;
    group.read += file.format ? file.size : 0;
    group.files.push(file);
    groups.set(name, group);
  }
  return [...groups.values()].sort((a, b) => b.size - a.size);
}

/** @param {Group} group It never rounds up to all. */
const percent = ({ explained, read }) =>
  read ? `${Math.floor((1000 * explained) / read + 1e-6) / 10}%` : "";

/**
 * @param {Group} group
 * @param {number} largest
 */
function cells(group, largest) {
  const meter = h("span", { class: "meter" }, h("span"), h("span"));
  meter.style.width = `${(100 * group.size) / (largest || 1)}%`;
  meter.style.setProperty("--explained", String(group.explained / (group.size || 1)));
  meter.style.setProperty(
    "--unexplained",
    String((group.read - group.explained) / (group.size || 1)),
  );
  const isDamaged = group.files.some((it) => it.isDamaged);
  return [
    h(
      "span",
      { class: "clipped", title: `${group.name}: ${counted(group.files.length, "file")}` },
      group.name,
      isDamaged && h("span", { class: "failed" }, " damaged"),
    ),
    h("span", {}, meter),
    h("span", { class: "figure" }, shortSize(group.size)),
    h("span", { class: "figure muted" }, percent(group)),
  ];
}

/**
 * @param {Group[]} groups
 * @param {(group: Group, content: HTMLElement[]) => HTMLElement} row
 */
function rows(groups, row) {
  const shown = groups.slice(0, MOST_ROWS).map((it) => row(it, cells(it, groups[0].size)));
  const more = groups.length - shown.length;
  return [...shown, more > 0 && h("p", { class: "muted" }, `And ${more} smaller`)];
}

/**
 * @param {string} path
 * @param {import("./tools.js").Context} context
 * @param {HTMLElement} close
 * @returns {import("../views/view.js").StageView}
 */
export function holdingsView(path, { loader, signal }, close) {
  const own = loader.fork(signal);
  const status = h("span", { class: "muted", role: "status" });
  const stop = textButton("Stop", () => own.cancel());
  const [folders, formats, notes] = [h("div"), h("div"), h("div", { class: "muted" })];
  /** @type {Held[]} */
  let files = [];
  /** @type {Set<string>} */
  const opened = new Set();

  /** @type {(group: Group, content: HTMLElement[]) => HTMLElement} */
  const way = ({ name }, content) => {
    const isFolder = name.endsWith("/");
    const link = {
      path: joinPath(path, isFolder ? name.slice(0, -1) : name),
      keys: isFolder ? { holds: "1" } : Object(),
    };
    return pathLink(link, ...content);
  };
  /** @type {(group: Group, content: HTMLElement[]) => HTMLElement} */
  const fold = ({ name, files }, content) => {
    const list = () =>
      rows(
        grouped(files, (it) => it.path),
        way,
      );
    const details = h("details", { open: opened.has(name) }, h("summary", {}, ...content));
    const inside = details.appendChild(h("div", {}, ...(details.open ? list() : [])));
    details.ontoggle = () => {
      if (details.open) opened.add(name);
      else opened.delete(name);
      if (details.open && !inside.firstChild) fill(inside, ...list());
    };
    return details;
  };
  const redraw = () => {
    fill(
      folders,
      ...rows(
        grouped(files, (it) => it.path.replace(/\/.*/s, "/")),
        way,
      ),
    );
    fill(
      formats,
      ...rows(
        grouped(files, (it) => it.format ?? "Not read yet"),
        fold,
      ),
    );
    const [all] = grouped(files, () => "");
    const left = files.filter((it) => !it.format).length;
    const figures =
      all &&
      `${counted(files.length, "file")}, ${shortSize(all.size)}${all.read ? `, ${percent(all)} explained` : ""}`;
    fill(
      status,
      figures ?? "There is nothing in here",
      left > 0 && ` so far, with ${left} to read`,
    );
  };
  const explain = async () => {
    let drawn = performance.now();
    for (const file of files) {
      const found = await own
        .study({ verb: "explain", path: joinPath(path, file.path) })
        .catch((error) => {
          if (isCancelled(error)) throw error;
          return { format: "Unreadable", isDamaged: true };
        });
      Object.assign(file, found);
      // Rows that are replaced would take a click or the focus with them.
      const isInUse = body.querySelector(":is(a, summary):is(:active, :focus-visible)");
      if (performance.now() - drawn < REDRAW_MS || isInUse) continue;
      redraw();
      drawn = performance.now();
    }
  };
  const column = (/** @type {string} */ title, /** @type {HTMLElement} */ list) =>
    h("section", {}, h("h2", {}, title), list);
  const body = h(
    "div",
    { class: "holdings" },
    column("By folder", folders),
    column("By format", formats),
    notes,
  );
  const title = h("strong", { class: "clipped" }, `What ${nameOf(path) || "this source"} holds`);
  return {
    element: h(
      "div",
      { class: "tool" },
      h("div", { class: "bar" }, title, status, stop, close),
      body,
    ),
    async draw() {
      const survey = await own.study({ verb: "survey", path });
      files = survey.files.map(([path, size]) => ({ path, size, share: 0 }));
      fill(notes, ...survey.skipped.map((it) => h("p", {}, sentence(it))));
      redraw();
      // Only a stop ends it early.
      explain()
        .catch(() => {})
        .then(() => {
          stop.hidden = true;
          redraw();
        });
    },
  };
}
