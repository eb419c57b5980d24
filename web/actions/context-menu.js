// The menu that a right click, a long press or the menu key opens.

import { item, menuList } from "../ui/menu.js";
import { faceActions, fieldActions, fileActions, partActions } from "./commands.js";

/** @import { Page } from "../changes/commands.js" */

/** The pointer starts on the menu's rim, so that letting go neither closes it nor chooses. */
const RIM = 3;

/**
 * @param {Page} page
 * @param {Element} target
 * @param {import("../viewport/input.js").Point} at
 * @param {DOMRect} box
 */
async function actionsFor(page, target, at, box) {
  await page.stage.settle();
  if (target.closest("#bytes")) return fieldActions(page);
  if (target.closest("#inspector")) return partActions(page);
  if (target.matches("#viewport")) {
    // A level's first pick brings up the bytes, which take some of the view's height.
    const scale = target.clientHeight / box.height;
    const x = target.clientWidth / 2 + scale * (at.x - box.left - box.width / 2);
    return [...faceActions(page, { x, y: scale * (at.y - box.top) }), ...fieldActions(page)];
  }
  const cursor = document.getElementById(target.getAttribute("aria-activedescendant") ?? "");
  const name = (target.closest(".row, .tile") ?? cursor)?.querySelector("[data-file]");
  if (!(name instanceof HTMLElement)) return [];
  return fileActions(page, name.dataset.file ?? "", name.dataset.kind ?? "");
}

/**
 * @param {Page} page
 * @param {Element} target
 * @param {import("../viewport/input.js").Point} at In the window.
 * @param {DOMRect} box The target's, when it was clicked.
 */
export async function showContextMenu(page, target, at, box) {
  const actions = await actionsFor(page, target, at, box);
  if (actions.length === 0) return;
  const list = menuList("Actions");
  list.append(...actions.map(({ label, run }) => item(label, run)));
  list.addEventListener("toggle", () => list.matches(":popover-open") || list.remove());
  document.querySelector("main")?.append(list);
  list.showPopover();
  const { offsetWidth: width, offsetHeight: height } = list;
  const left = at.x + width < innerWidth ? at.x - RIM : at.x - width + RIM;
  const top = at.y + height < innerHeight ? at.y - RIM : at.y - height + RIM;
  list.style.inset = `${Math.max(0, top)}px auto auto ${Math.max(0, left)}px`;
  list.querySelector("button")?.focus();
}
