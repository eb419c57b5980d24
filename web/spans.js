// Arithmetic on stretches of bytes. Offsets pass 2^32, so none of it may use bit operators.

/** @import { Span } from "./protocol.js" */

/** @param {Span} span */
export const endOf = (span) => span.start + span.len;

/**
 * @param {Span | null} span
 * @param {number} offset
 */
export const holds = (span, offset) => !!span && offset >= span.start && offset < endOf(span);

/**
 * @param {number} offset
 * @returns {Span}
 */
export const byteAt = (offset) => ({ start: offset, len: 1 });

/**
 * Two bytes, in either order, and all between them.
 * @param {number} one
 * @param {number} other
 * @returns {Span}
 */
export const through = (one, other) => ({
  start: Math.min(one, other),
  len: Math.abs(one - other) + 1,
});

/**
 * The part of a span that lies between two offsets, if any does.
 * @param {Span} span
 * @param {number} from
 * @param {number} to
 * @returns {Span | null}
 */
export function clip(span, from, to) {
  const start = Math.max(span.start, from);
  const len = Math.min(endOf(span), to) - start;
  return len > 0 ? { start, len } : null;
}

/**
 * @param {Span | null} one
 * @param {Span | null} other
 */
export const isSame = (one, other) => one?.start === other?.start && one?.len === other?.len;

/**
 * @param {number} value
 * @param {number} least Wins where the two limits cross.
 * @param {number} most
 */
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
