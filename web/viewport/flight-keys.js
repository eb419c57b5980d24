// Tells the viewer which keys of flight are held. It does the moving, by its own clock.

/** @import { Actions } from "./input.js" */

/** By physical key: right, up, forward, and turning right and down. Each is less, then more. */
const AXES = /** @type {const} */ ([
  ["KeyA", "KeyD"],
  ["KeyQ", "KeyE"],
  ["KeyS", "KeyW"],
  ["ArrowLeft", "ArrowRight"],
  ["ArrowUp", "ArrowDown"],
]);
/** @type {Set<string>} */
const KEYS = new Set(AXES.flat());

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Actions} actions
 */
export function listenToFlightKeys(canvas, actions) {
  /** @type {Set<string>} */
  const held = new Set();

  /** @param {readonly [string, string]} keys */
  const axis = ([less, more]) => Number(held.has(more)) - Number(held.has(less));
  /** @param {boolean} fast */
  const steer = (fast) =>
    actions.move({
      type: "fly",
      course: [axis(AXES[0]), axis(AXES[1]), axis(AXES[2])],
      turn: [axis(AXES[3]), axis(AXES[4])],
      fast,
    });
  const release = () => {
    if (held.size === 0) return;
    held.clear();
    steer(false);
  };

  canvas.addEventListener("keydown", (event) => {
    // While Command is down, a Mac reports no other key's release.
    if (event.ctrlKey || event.metaKey || event.altKey || !actions.isFlying()) {
      release();
    } else if (KEYS.has(event.code)) {
      event.preventDefault();
      if (held.has(event.code)) return;
      held.add(event.code);
      steer(event.shiftKey);
    } else if (event.key === "Shift" && held.size > 0) {
      steer(true);
    }
  });
  canvas.addEventListener("keyup", (event) => {
    if (held.delete(event.code) || (event.key === "Shift" && held.size > 0)) steer(event.shiftKey);
  });
  canvas.addEventListener("blur", release);
}
