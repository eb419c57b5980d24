// A sound, in the browser's own player.

import { h } from "../ui/dom.js";

/**
 * @param {Uint8Array<ArrayBuffer>} wav
 * @param {import("./view.js").Context} context
 * @returns {import("./view.js").StageView}
 */
export function soundView(wav, { signal }) {
  const address = URL.createObjectURL(new Blob([wav], { type: "audio/wav" }));
  const player = Object.assign(new Audio(address), { controls: true, ariaLabel: "Sound" });
  player.addEventListener("error", () =>
    player.replaceWith(
      h("p", { role: "alert" }, "This browser cannot play this sound's encoding."),
    ),
  );
  signal.addEventListener("abort", () => {
    player.pause();
    URL.revokeObjectURL(address);
  });
  return { element: h("div", { class: "sound" }, player) };
}
