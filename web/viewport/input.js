// Turns mouse, touch and keys on the canvas into what they mean for the view.

/** @import { Command } from "../protocol.js" */

import { listenToFlightKeys } from "./flight-keys.js";

/** @typedef {{ x: number, y: number }} Point */

/**
 * @typedef {object} Actions
 * @property {(command: Command) => void} move changes the camera
 * @property {() => boolean} isFlying
 * @property {(factor: number) => void} throttle changes the speed of flight
 * @property {(point: Point) => Promise<void>} pick
 * @property {(point: Point) => void} grab takes hold of what is selected, if it is there
 * @property {(cancelled: boolean) => void} release
 * @property {(point: Point | null) => void} hover
 */

/** A press that strays no further than this is a click. */
const CLICK_SLOP_PX = { mouse: 4, touch: 10 };
const LONG_PRESS_MS = 500;
const KEY_STEP_PX = 25;
const KEY_ZOOM = 1.25;
const WHEEL_LINE_PX = 33;
const ZOOM_PER_WHEEL_PX = 0.0015;
/** A touchpad's pinch arrives as small wheel steps with Ctrl held. */
const ZOOM_PER_PINCH_PX = 0.01;
const MAX_ZOOM_EXPONENT = 0.5;

/** @type {Record<string, Point | undefined>} */
const ARROWS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Actions} actions
 */
export function listen(canvas, actions) {
  listenToPointers(canvas, actions);
  listenToFlightKeys(canvas, actions);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // The clicks before it have selected what is under the pointer.
  canvas.addEventListener("dblclick", () => actions.move({ type: "frameSelection" }));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels =
        event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX);
      const exponent = -pixels * (event.ctrlKey ? ZOOM_PER_PINCH_PX : ZOOM_PER_WHEEL_PX);
      const factor = Math.exp(Math.max(-MAX_ZOOM_EXPONENT, Math.min(exponent, MAX_ZOOM_EXPONENT)));
      if (actions.isFlying() && !event.ctrlKey) actions.throttle(factor);
      else actions.move({ type: "zoom", factor, ...pointOf(canvas, event) });
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const middle = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 };
    const command = commandForKey(event, middle);
    if (command) actions.move(command);
    else if (event.key === "Enter") actions.pick(middle);
    else if (event.key === "ContextMenu" || (event.key === "F10" && event.shiftKey))
      askForMenu(canvas, middle);
    else return;
    event.preventDefault();
  });
}

/**
 * @param {KeyboardEvent} event
 * @param {Point} middle
 * @returns {Command | undefined}
 */
function commandForKey(event, middle) {
  const arrow = ARROWS[event.key];
  if (arrow) {
    const [dx, dy] = [arrow.x * KEY_STEP_PX, arrow.y * KEY_STEP_PX];
    return { type: event.shiftKey ? "pan" : "orbit", dx, dy };
  }
  const { key } = event;
  if (key === "+" || key === "=") return { type: "zoom", factor: KEY_ZOOM, ...middle };
  if (key === "-" || key === "_") return { type: "zoom", factor: 1 / KEY_ZOOM, ...middle };
  if (key === "f" || key === "F") return { type: "fit" };
  return key === "Home" ? { type: "setCamera", camera: null } : undefined;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Actions} actions
 */
function listenToPointers(canvas, actions) {
  /** @type {Map<number, Point>} Where each pressed pointer last moved the camera from. */
  const pressed = new Map();
  let dragging = false;
  let pressedAt = 0;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(canvas, event));
    pressedAt = event.timeStamp;
    dragging = pressed.size > 1;
    if (dragging) actions.release(true);
  });
  // The middle button would start the browser's own scrolling.
  canvas.addEventListener("mousedown", (event) => {
    if (event.button === 1) event.preventDefault();
  });

  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), pointOf(canvas, event)];
    if (!from) {
      if (event.buttons === 0) actions.hover(to);
      return;
    }
    if (!dragging) {
      if (distance(from, to) <= CLICK_SLOP_PX[event.pointerType === "mouse" ? "mouse" : "touch"])
        return;
      dragging = true;
      actions.hover(null);
      if (event.buttons === 1) actions.grab(from);
    }
    pressed.set(event.pointerId, to);
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const other = [...pressed.values()].find((point) => point !== to);
    if (other) {
      actions.move({ type: "pan", dx: dx / 2, dy: dy / 2 });
      const factor = Math.max(distance(other, to), 1) / Math.max(distance(other, from), 1);
      actions.move({ type: "zoom", factor, x: (other.x + to.x) / 2, y: (other.y + to.y) / 2 });
    } else {
      actions.move({ type: event.buttons === 1 && !event.shiftKey ? "orbit" : "pan", dx, dy });
    }
  });

  canvas.addEventListener("pointerup", (event) => {
    if (dragging) actions.release(false);
    if (!pressed.delete(event.pointerId) || dragging) return;
    const point = pointOf(canvas, event);
    const isLong = event.pointerType === "touch" && event.timeStamp - pressedAt > LONG_PRESS_MS;
    if (event.button === 2 || isLong) actions.pick(point).then(() => askForMenu(canvas, point));
    else if (event.button === 0) actions.pick(point);
  });
  canvas.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    actions.release(true);
  });
  canvas.addEventListener("keydown", (event) => event.key === "Escape" && actions.release(true));
  canvas.addEventListener("pointerleave", () => actions.hover(null));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {MouseEvent} event
 * @returns {Point}
 */
function pointOf(canvas, event) {
  const { left, top } = canvas.getBoundingClientRect();
  return { x: event.clientX - left, y: event.clientY - top };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Point} point
 */
function askForMenu(canvas, { x, y }) {
  const { left, top } = canvas.getBoundingClientRect();
  canvas.dispatchEvent(
    new MouseEvent("menu", { bubbles: true, clientX: left + x, clientY: top + y }),
  );
}
