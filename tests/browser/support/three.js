// three.js, as an independent reader of GLB files.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const PACKAGE = resolve(import.meta.dirname, "../../../node_modules/three");
const PAGE = `<script type="importmap">{"imports": {"three": "./three/build/three.module.js"}}</script>`;

/** Opens a blank page that can import it. */
export async function openThree(page) {
  await page.route("**/peer/", (route) => route.fulfill({ contentType: "text/html", body: PAGE }));
  await page.route("**/peer/three/**", (route) =>
    route.fulfill({ path: resolve(PACKAGE, route.request().url().split("/peer/three/")[1]) }),
  );
  await page.goto("./peer/");
}

/**
 * Draws a GLB in even light, and gives a PNG. `view` has `size`, `eye`, `target`, `fov` and
 * `background`, and may have the name of an `animation` and a `frame`.
 */
export async function drawInThree(page, file, view) {
  const address = await page.evaluate(
    async ([base64, { size, eye, target, fov, background, animation, frame }]) => {
      const THREE = await import("three");
      const { GLTFLoader } = await import("./three/examples/jsm/loaders/GLTFLoader.js");
      const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
      const { scene: model, animations } = await new GLTFLoader().parseAsync(bytes.buffer, "");
      model.traverse((node) => {
        node.frustumCulled = false;
      });
      if (animation) {
        const clip = THREE.AnimationClip.findByName(animations, animation);
        if (!clip) throw new Error(`no ${animation} among ${animations.map((it) => it.name)}`);
        const mixer = new THREE.AnimationMixer(model);
        mixer.clipAction(clip).play();
        mixer.setTime(frame / 30 + 1e-4);
      }
      const scene = new THREE.Scene().add(model, new THREE.AmbientLight(0xffffff, Math.PI));
      scene.background = new THREE.Color(`#${background}`);
      const distance = Math.hypot(...eye.map((part, axis) => part - target[axis]));
      const camera = new THREE.PerspectiveCamera(fov, 1, distance / 20, distance * 20);
      camera.position.set(...eye);
      camera.lookAt(...target);
      const renderer = new THREE.WebGLRenderer({ antialias: true });
      renderer.setSize(size, size);
      renderer.render(scene, camera);
      const picture = renderer.domElement.toDataURL();
      renderer.forceContextLoss();
      return picture;
    },
    [readFileSync(file, "base64"), view],
  );
  return Buffer.from(address.split(",")[1], "base64");
}

/** A PNG's pixels, each as `[red, green, blue]`. */
export function decode(page, png) {
  return page
    .evaluate(async (base64) => {
      const bytes = Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));
      const bitmap = await createImageBitmap(new Blob([bytes]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
      context.drawImage(bitmap, 0, 0);
      const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
      return JSON.stringify(
        Array.from({ length: data.length / 4 }, (_, at) => [...data.subarray(4 * at, 4 * at + 3)]),
      );
    }, png.toString("base64"))
    .then(JSON.parse);
}
