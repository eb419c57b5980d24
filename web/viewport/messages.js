// What the viewport and its worker say to each other. Types only.

/** @import { Command, Event as Answer, MarkerLabel } from "../protocol.js" */

/** @typedef {{ gpu: "ready" | "unavailable", message: string }} Status */

/**
 * Where the longest of a scene's clips stands, in frames. For a world, its own clock.
 * @typedef {Extract<Answer, { type: "frame" }>} Playhead
 */

/**
 * The first message, which has no reply.
 * @typedef {{ chosen: import("../engine.js").DrawingEngine, canvas: OffscreenCanvas }} Start
 */

/**
 * @typedef {object} Show
 * @property {ArrayBuffer | null} scene
 * @property {Record<string, string>} options
 * @property {string | undefined} camera
 */

/**
 * With `drawn`, the reply waits until the result is on the screen.
 * @typedef {({ show: Show } | { append: ArrayBuffer } | { command: Command } | { screenshot: true }
 *   | { trace: import("./input.js").Point })
 *   & { drawn?: boolean }} Request
 */

/** @typedef {{ start: Start } | { id: number, request: Request }} ToWorker */

/**
 * @typedef {{ status: Status }
 *   | { playhead: Playhead, showId: number }
 *   | { labels: MarkerLabel[], legend: import("./lettering.js").Legend }
 *   | { flying: boolean }
 *   | { isRefused: true }
 *   | { id: number, answer: import("./channel.js").Reply }
 *   | { id: number, error: string }} FromWorker
 */

export {};
