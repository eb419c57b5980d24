// The sheet that lists every change, and the ways to save them.

import { nameOf } from "../link.js";
import { askUser, closeRow, showDialog } from "../ui/dialog.js";
import { fill, h, textButton } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { counted, hexOffset, messageOf, shortSize } from "../ui/format.js";
import { iconButton } from "../ui/icons.js";
import { pathLink } from "../ui/path-link.js";
import { toast } from "../ui/toast.js";
import { UNTOUCHED } from "./change.js";
import { revertInside } from "./files.js";
import { save } from "./save.js";
import { forget } from "./store.js";

/** @import { Offer } from "../protocol.js" */
/** @import { Change, Step } from "./change.js" */
/** @import { Page } from "./commands.js" */
/** @typedef {(work: () => Promise<unknown>) => () => void} Then Runs it, and lists anew. */

const MOST_STEPS = 50;

/** @type {Record<Offer["form"], string>} */
const ABOUT = {
  whole: "With every change in it, for the game to load",
  overlay: "Only the changed files, for the game's folder",
  zip: "Only the changed files, in the game's folders",
  patch: "A patch, for those who have the same file",
};

/** @param {Page} page */
export async function showChanges(page) {
  const { loader, changes } = page;
  const body = h("div", { class: "changes" });
  const dialog = showDialog("Changes", body, closeRow("Close"));
  dialog.classList.add("wide");
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) dialog.close();
  });
  /** @type {Then} */
  const then = (work) => async () => {
    body.inert = true;
    await work().catch((error) => toast(messageOf(error)));
    await Promise.all([draw(), page.refresh()]);
  };
  const draw = async () => {
    const { sources } = loader;
    const all = changes.in(sources);
    /** @type {[number, string][]} */
    const keys = all.map(({ source, file }) => [sources.indexOf(source), file.key]);
    // The changes can be listed, downloaded and reverted even if the sources are gone.
    const [ways, offers, elsewhere] = await Promise.all([
      loader.write({ verb: "ways", keys }).catch(() => []),
      loader.write({ verb: "offers", names: sources.map((it) => it.name) }).catch(messageOf),
      changes.elsewhere(sources),
    ]);
    const rows = all.map((change, at) => changeRow(page, change, ways[at] ?? "", then));
    const advice = "Edit a field, drop a file on a folder or a file, or drop a PNG on a texture.";
    const others = [...Map.groupBy(elsewhere, ({ stored }) => stored.source)].map(([name, own]) => {
      const discard = async () => {
        if (!(await askUser({ title: `Discard the changes to ${name}?`, yes: "Discard" }))) return;
        await Promise.all(own.map(({ stored }) => forget(stored.id)));
      };
      const text = h("span", {}, `${name}: ${counted(own.length, "change")}`);
      return h("li", {}, text, textButton("Discard", then(discard)));
    });
    fill(
      body,
      rows.length > 0
        ? h("ul", { class: "lined", "aria-label": "Changes" }, ...rows)
        : h("p", {}, `Nothing is changed yet. ${advice}`),
      typeof offers === "string" ? h("p", { class: "failed" }, offers) : offerList(offers),
      others.length > 0 && h("h3", {}, "Kept for sources that are not open"),
      others.length > 0 && h("ul", {}, ...others),
    );
    body.inert = false;
  };
  /** @param {Offer[]} offers */
  const offerList = (offers) => {
    const rows = offers.map((offer) => {
      const properties = { class: offer.form === "whole" && "primary" };
      const button = textButton(`Save ${offer.name}`, () => save(loader, offer), properties);
      return h(
        "li",
        { class: "actions" },
        button,
        h("span", { class: "muted" }, ABOUT[offer.form]),
      );
    });
    return rows.length > 0 && h("ul", { class: "offers", "aria-label": "Ways to save" }, ...rows);
  };
  await draw();
}

/** @param {Change} change */
function wordsFor({ state: { done, given, name, isRemoved }, base, file }) {
  const isAdded = base === "absent";
  const words = [
    given && `${isAdded ? "Added" : "Replaced"}, ${shortSize(given.size)}`,
    done.length > 0 && counted(done.length, "edit"),
    name !== null &&
      (isAdded || name === nameOf(file.key) ? `named ${name}` : `Renamed to ${name}`),
    isRemoved && "Removed",
  ];
  return words.filter(Boolean).join(" · ");
}

/**
 * Whether a step can be taken out from under those that follow it.
 * @param {Step} step
 * @param {Step[]} later
 */
function standsAlone({ splices: own }, later) {
  const others = later.flatMap((it) => it.splices);
  const keepsPlaces = [...own, ...others].every(({ span, bytes }) => span.len === bytes.length);
  const overlaps = own.some(({ span: a }) =>
    others.some(({ span: b }) => a.start < b.start + b.len && b.start < a.start + a.len),
  );
  return later.length === 0 || (keepsPlaces && !overlaps);
}

/**
 * @param {Page} page
 * @param {Change} change
 * @param {string} way
 * @param {Then} then
 */
function changeRow(page, change, way, then) {
  const { file, done, contents, isAside, state } = change;
  const name = state.name ?? nameOf(file.key);
  const revert = async () => {
    const question = { title: `Revert ${name}?`, yes: "Revert" };
    const loss = h("p", {}, `Its ${counted(done.length, "edit")} would be lost.`);
    if (state.isRemoved && !isAside) return change.become({ isRemoved: false });
    if (done.length > 1 && !(await askUser(question, loss))) return;
    if (!state.given || (await revertInside(page, change))) await change.become(UNTOUCHED);
  };
  const apply = async () => {
    const source = page.loader.sources.indexOf(change.source);
    const own = page.changes.of({ ...file, source }, way);
    if (own.isMade) throw new Error(`Revert the other change to ${name} first.`);
    await own.become(state);
    await change.become(UNTOUCHED);
  };
  const steps = done.slice(-MOST_STEPS).map((step) => {
    const { start, len } = step.after ?? step.splices[0].span;
    const place = pathLink(
      { path: way, keys: { at: String(start), len: String(len) } },
      hexOffset(start),
    );
    const without = async () => {
      change.undone = [];
      await change.become({ done: done.filter((it) => it !== step) }, true);
    };
    const isFree = standsAlone(step, done.slice(done.indexOf(step) + 1));
    const undo = isFree && iconButton("undo", `Revert ${step.label}`, then(without));
    return h("li", {}, h("span", { class: "clipped", title: step.label }, step.label), place, undo);
  });
  const copyName = state.name ?? (done.length > 0 ? file.copyName : name);
  return h(
    "li",
    {},
    h("span", {}, isAside ? file.key : pathLink({ path: way, keys: {} }, file.key)),
    h("span", { class: "muted" }, wordsFor(change)),
    contents &&
      iconButton("save", `Download ${name} by itself`, () => download(copyName, [contents])),
    isAside && textButton("Apply anyway", then(apply)),
    textButton("Revert", then(revert), { "aria-label": `Revert ${name}` }),
    isAside &&
      h(
        "p",
        { class: "warned" },
        "This was made to another file of that name, so it is not in force.",
      ),
    !isAside && steps.length > 0 && h("ol", { start: done.length - steps.length + 1 }, ...steps),
  );
}
