// Exported GLB files, as Khronos's validator and three.js read them.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import validator from "gltf-validator";
import { cli, findCli } from "./support/cli.js";
import { corpus } from "./support/page.js";
import { SITE } from "./support/server.js";
import { decode, drawInThree, openThree } from "./support/three.js";

const SAMPLES = join(SITE, "samples");
const MODELS = /^(3do|bmd|bdl|tnt|sct|mesh|off|quad|vect|skel|bez|oogl|gcl|stage)$/;

test.beforeAll(() => {
  test.setTimeout(20 * 60_000);
  findCli();
});

/** Exports all beneath `path`, validates it, and gives each GLB's report by its path. */
async function validateAll(path, status) {
  const out = test.info().outputPath("out");
  cli(["export", path, "-o", out], status);
  const reports = {};
  for (const name of readdirSync(out, { recursive: true }).filter((it) => it.endsWith(".glb"))) {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(join(out, name))));
    const faults = report.issues.messages.filter((message) => message.severity <= 1);
    expect.soft(faults, `errors and warnings in ${name}`).toEqual([]);
    reports[name.replaceAll("\\", "/")] = report.info;
  }
  return reports;
}

test("every model in the corpus exports as a valid GLB", async () => {
  test.slow();
  // The corpus also holds files that must be refused.
  const lines = cli(["check", corpus(""), "--json"], 1)
    .trim()
    .split("\n");
  const models = lines.map((it) => JSON.parse(it)).filter((it) => it.ok && MODELS.test(it.format));
  const reports = await validateAll(corpus(""), 1);
  const lacking = models.filter(
    ({ path }) => !reports[`${path}.glb`] && !reports[path.replace(/\.[^./]*$/, ".glb")],
  );
  expect(lacking).toEqual([]);
  expect(models.length).toBeGreaterThan(300);
  expect(Object.keys(reports).filter((name) => name.includes("~"))).toEqual([]);
  const { files } = JSON.parse(readFileSync(corpus("j3d/expected.json")));
  for (const name of ["skinned/boat_head", "simple/boat_body", "donut/DonutBlock"]) {
    expect(reports[`j3d/${name}.glb`].totalTriangleCount).toBe(files[`${name}.bdl`].triangles);
  }
});

test("the samples export as valid GLBs, with their skins and animations", async () => {
  const reports = await validateAll(SAMPLES, 0);
  const res = "sample-disc/sample.gcz/files/res";
  expect(reports[`${res}/Stage/F_HX100.glb`]).toMatchObject({ hasTextures: true });
  expect(reports[`${res}/Object/Koi.arc/bmdr/koi.glb`]).toMatchObject({ hasSkins: true });
  for (const name of [
    `${res}/Object/Koi.arc/bmdr/koi`,
    "sample-game/sample.hpi/objects3d/mattock",
  ]) {
    expect(reports[`${name}.glb`].animationCount).toBeGreaterThan(0);
  }
});

const SIZE = 256;
const isCovered = ([red, green, blue]) => Math.abs(red - 255) + green + Math.abs(blue - 255) > 24;

/**
 * How much two silhouettes overlap, from 0 to 1, and by how much their colours differ there, from
 * 0 to 255. The lamps differ, so the first picture is brought to the second's brightness.
 */
function likeness(a, b) {
  const pairs = a.map((pixel, at) => [pixel, b[at]]);
  const shared = pairs.filter((pair) => pair.every(isCovered));
  const [first, second] = [0, 1].map((side) => shared.flatMap((pair) => pair[side]));
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const gain = sum(second) / sum(first);
  return {
    overlap: shared.length / pairs.filter((pair) => pair.some(isCovered)).length,
    error: sum(first.map((part, at) => Math.abs(gain * part - second[at]))) / first.length,
  };
}

const sample = (path) => () => join(SAMPLES, path);
const real = (path) => () => corpus(path);

/** Of 255. Our lamp shades units and plots even at full brightness, and three.js's does not. */
const SHADED = 28;

/** `ours` poses `render` as `animation` and `frame` pose three.js. */
const CASES = {
  "a skinned J3D model, with the animation that lies beside it": {
    path: sample("sample-disc/sample.gcz/files/res/Object/Koi.arc/bmdr/koi.bmd"),
    ours: () => ["--anim", "bck/roll.bck@14"],
    // Its lure has a halo that adds light, which glTF cannot.
    leastOverlap: 0.9,
    animation: "roll",
    frame: 14,
  },
  "a unit that aims": {
    path: sample("sample-game/sample.hpi/objects3d/mattock.3do"),
    ours: () => ["--set", "calls=151:AimPrimary:8192:2048", "--set", "frame=180"],
    mostError: SHADED,
    metresPerUnit: 1 / 8,
    animation: "Aim",
    frame: 30,
  },
  "a map": { path: sample("sample-game/sample.hpi/maps/skerry.tnt"), metresPerUnit: 1 / 8 },
  "a stage": {
    path: sample("sample-disc/sample.gcz/files/res/Stage/F_HX100"),
    ours: () => ["fog", "bloom", "sky", "markers", "bright"].map((key) => `--set=${key}=0`),
    bounds: [
      [-2500, 0, -2500],
      [2500, 0, 2500],
    ],
  },
  "a Klein bottle": {
    path: sample("sample-surfaces/klein-bottle.mesh"),
    mostError: SHADED,
    metresPerUnit: 1,
  },
  "a real character, posed": {
    path: real("j3d/skinned/malon.bdl"),
    given: () => ["--anim", corpus("j3d/reference/generated_pose.bck")],
    ours: () => ["--anim", `${corpus("j3d/reference/generated_pose.bck")}@20`],
    animation: "generated_pose",
    frame: 20,
  },
  "a face whose eyes have two textures": {
    path: real("j3d/skinned/ganondorf.bdl"),
    bounds: [
      [-14, 84, -8],
      [14, 112, 20],
    ],
    mostError: 6,
  },
  "a real unit": {
    path: real("ta/game/objects3d/CORWarrr.3do"),
    ours: () => ["--set", "frame=0"],
    mostError: SHADED,
    metresPerUnit: 1 / 8,
  },
};

for (const [name, sought] of Object.entries(CASES)) {
  const {
    path,
    ours,
    given,
    bounds,
    animation,
    frame,
    leastOverlap = 0.98,
    mostError = 17,
    metresPerUnit = 0.01,
  } = sought;
  test(`three.js draws ${name} as we do`, async ({ page }) => {
    const [model, glb, png] = [
      path(),
      ...["m.glb", "ours.png"].map((it) => test.info().outputPath(it)),
    ];
    const [min, max] = bounds ?? JSON.parse(cli(["info", model, "--json"])).bounds;
    const reach = Math.hypot(...max.map((part, axis) => part - min[axis]));
    const target = max.map((part, axis) => (part + min[axis]) / 2);
    const eye = target.map((part, axis) => part + reach * [0.55, 0.6, 1.1][axis]);
    const inMetres = (point) => point.map((part) => part * metresPerUnit);
    const view = {
      size: SIZE,
      eye: inMetres(eye),
      target: inMetres(target),
      fov: 40,
      background: "ff00ff",
    };
    cli(["export", model, "-o", glb, ...(given?.() ?? [])]);
    const camera = `--size=${SIZE}x${SIZE} --eye=${eye} --target=${target} --fov=40`.split(" ");
    const look = ["--background=ff00ff", "--set=bright=1", ...(ours?.() ?? [])];
    cli(["render", model, "-o", png, ...camera, ...look]);

    await openThree(page);
    const drawn = await drawInThree(page, glb, { ...view, animation, frame });
    writeFileSync(test.info().outputPath("three.png"), drawn);
    const [theirs, own] = [await decode(page, drawn), await decode(page, readFileSync(png))];
    const { overlap, error } = likeness(theirs, own);
    expect(overlap).toBeGreaterThan(leastOverlap);
    expect(error).toBeLessThan(mostError);

    // The same measure must refuse the picture when it is mirrored, or not posed.
    const wrong = [theirs.map((_, at) => theirs[at + SIZE - 1 - 2 * (at % SIZE)])];
    if (animation) wrong.push(await decode(page, await drawInThree(page, glb, view)));
    for (const picture of wrong) expect(likeness(picture, own).error).toBeGreaterThan(mostError);
  });
}
