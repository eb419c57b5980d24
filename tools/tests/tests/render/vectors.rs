//! GX states and the pixels that Dolphin drew for them, put through the whole renderer and through
//! the evaluator.

use glam::{IVec2, Vec2, Vec3};
use hexcavate_core::gx;
use hexcavate_gx::Tev;
use hexcavate_gx::evaluate::{self, Surface, Vertex};
use hexcavate_scene::{Filter, Fog, Frame, Light, Model, Sampler, Shading, Wrap};
use serde_json::Value;

use crate::patches::{BACKGROUND, Patch, draw, flat, gap, rasterised, textured};

/// The cases, and then the disputed ones with the result of the `oracle` that we follow.
fn load(name: &str, oracle: &str) -> Option<Vec<Value>> {
    let path = hexcavate_samples::corpus(&format!("gx/{name}-vectors.json"))?;
    let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let disputed = file["disputed"].as_array().into_iter().flatten().map(|case| {
        let mut case = case.clone();
        case["expected"] = case[oracle].clone();
        case
    });
    Some(items(&file["cases"]).iter().cloned().chain(disputed).collect())
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn array<T, const N: usize>(value: &Value, read: impl Fn(&Value) -> T) -> [T; N] {
    std::array::from_fn(|index| read(&value[index]))
}

fn float(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn byte(value: &Value) -> u8 {
    value.as_u64().unwrap().try_into().unwrap()
}

fn bytes(value: &Value) -> Vec<u8> {
    items(value).iter().map(byte).collect()
}

fn rgba(value: &Value) -> [u8; 4] {
    array(value, |part| if part.is_null() { 255 } else { byte(part) })
}

/// Draws each case, and holds it to `expect`, which gives a pixel and a tolerance.
fn check(
    name: &str,
    cases: &[Value],
    keeps_alpha: bool,
    patch: impl Fn(&Value) -> Patch + Sync,
    expect: impl Fn(&Value) -> (Vec<u8>, u8),
) {
    // Nearly all the time goes on compiling shaders, which a device does one at a time, and a
    // software driver holds over a megabyte for each.
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(8);
    let draw_some =
        |cases: &[Value]| draw(cases.iter().map(&patch).collect(), "fog=1", keeps_alpha);
    let pixels: Vec<_> = std::thread::scope(|scope| {
        let parts = cases.chunks(cases.len().div_ceil(threads));
        let parts: Vec<_> = parts
            .map(|part| scope.spawn(|| part.chunks(175).flat_map(draw_some).collect::<Vec<_>>()))
            .collect();
        parts.into_iter().flat_map(|part| part.join().unwrap()).collect()
    });
    let (mut failures, mut gaps) = (Vec::new(), Vec::new());
    for (case, pixel) in cases.iter().zip(pixels) {
        let (expected, tolerance) = expect(case);
        gaps.push(gap(&pixel, &expected));
        if gap(&pixel, &expected) > tolerance {
            failures.push(format!("case {}: {pixel:?}, not {expected:?}", case["id"]));
        }
    }
    let (exact, worst) = (gaps.iter().filter(|&&gap| gap == 0).count(), gaps.iter().max().unwrap());
    println!("{name}: {exact} of {} exact, and off by {worst} at most", cases.len());
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

fn combiner(source: &Value) -> gx::Combiner {
    let mut it = gx::Combiner::default();
    it.inputs = array(&source["in"], byte);
    [it.op, it.bias, it.scale, it.destination] =
        ["op", "bias", "scale", "dest"].map(|key| byte(&source[key]));
    it.clamp = source["clamp"] == 1;
    it
}

fn tev_patch(case: &Value) -> Patch {
    let mut state = textured();
    state.registers = array(&case["registers"], |it| array(it, |part| float(part) as i16));
    state.konsts = array(&case["konst"], rgba);
    state.material_colours = array(&case["raster"], rgba);
    state.maps = std::array::from_fn(|map| Some(map as u16));
    let program = &mut state.program;
    program.channels = vec![Default::default(); 2];
    program.swap_tables = array(&case["swap_tables"], rgba);
    let test = |key: &str| byte(&case["alpha_test"][key]);
    program.alpha_test.functions = ["func0", "func1"].map(test);
    program.alpha_test.references = ["ref0", "ref1"].map(test);
    program.alpha_test.op = test("op");
    let stages = items(&case["stages"]).iter().map(|source| {
        let mut it = gx::Stage::default();
        [it.map, it.channel, it.texture_swap, it.raster_swap, it.konst_colour, it.konst_alpha] =
            ["map", "ras", "tex_swap", "ras_swap", "kcolor", "kalpha"]
                .map(|key| byte(&source[key]));
        (it.colour, it.alpha) = (combiner(&source["color"]), combiner(&source["alpha"]));
        it
    });
    program.stages = stages.collect();
    items(&case["texels"]).iter().fold(Patch::new(state), |patch, texel| {
        patch.texture(Frame::still(1, 1, bytes(texel)), Sampler::default())
    })
}

#[test]
fn tev_vectors_match_exactly() {
    let Some(cases) = load("tev", "shader") else { return };
    check("TEV", &cases, true, tev_patch, |case| {
        let pixel = bytes(&case["expected"]["rgba"]);
        assert_ne!(pixel, BACKGROUND);
        (if case["expected"]["discarded"] == true { BACKGROUND.into() } else { pixel }, 0)
    });
}

fn image(name: &Value) -> Frame {
    let ([width, height], texel): (_, fn(u32, u32) -> [u32; 4]) = match name == "coded" {
        true => ([256, 256], |x, y| [x, y, 7 * x + 13 * y, x ^ y]),
        false => ([32, 16], |x, y| {
            [[37, 101, 0, 11], [73, 29, 5, 200], [151, 59, 3, 77], [19, 167, 7, 140]]
                .map(|[a, b, c, d]| a * x + b * y + c * x * y + d)
        }),
    };
    let texels = (0..width * height).flat_map(|n| texel(n % width, n / width));
    Frame::still(width, height, texels.map(|part| part as u8).collect())
}

fn indirect_patch(case: &Value, images: &[Frame; 2]) -> Patch {
    let image_of = |map: &Value| &images[usize::from(map["image"] == "coded")];
    // The cases count in texels, and we in whole pictures, so each lookup gets its own coordinate.
    let mut uvs = Vec::new();
    let mut look_up = |lookup: &Value| {
        let (coords, map) = (items(&case["coords"]), byte(&lookup["map"]));
        let fixed = coords.get(usize::from(byte(&lookup["coord"]))).unwrap_or(&coords[0]);
        let (fixed, image) =
            (Vec2::from(array(fixed, float)), image_of(&case["maps"][map as usize]));
        let size = Vec2::new(image.width as f32, image.height as f32);
        uvs.push((fixed + 0.5 * fixed.signum()) / (128. * size));
        (uvs.len() as u8 - 1, map)
    };

    let mut state = textured();
    state.maps = std::array::from_fn(|map| Some(map as u16));
    for source in items(&case["indirect_stages"]) {
        let mut it = gx::IndirectStage::default();
        (it.coordinate, it.map) = look_up(source);
        it.scale = ["scale_s", "scale_t"].map(|key| byte(&source[key]));
        state.program.indirect_stages.push(it);
    }
    let matrices = case["indirect_matrices"].as_array().into_iter().flatten();
    for (matrix, source) in state.indirect_matrices.iter_mut().zip(matrices) {
        matrix.rows = array(&source["rows"], |row| array(row, |it| float(it) / 1024.));
        matrix.exponent = float(&source["exponent"]) as i8;
    }
    let mut template = state.program.stages.remove(0);
    if case["output"] != "texel" {
        (template.colour.inputs[3], template.alpha.inputs[3]) = (10, 5);
        template.channel = if case["output"] == "bump" { 7 } else { 8 };
    }
    for source in items(&case["stages"]) {
        let mut stage = template;
        (stage.coordinate, stage.map) = look_up(source);
        let field = |key: &str| source["indirect"].get(key).map_or(0, byte);
        let it = &mut stage.indirect;
        [it.stage, it.format, it.bias, it.matrix, it.bump_alpha] =
            ["stage", "format", "bias", "matrix", "bump_alpha"].map(field);
        (it.wrap, it.add_previous) = (["wrap_s", "wrap_t"].map(field), field("add_previous") == 1);
        state.program.stages.push(stage);
    }
    state.program.tex_gens = vec![gx::TexGen::default(); 8];
    (4..).zip(&mut state.program.tex_gens).for_each(|(source, it)| it.source = source);

    let patch = uvs.into_iter().enumerate().fold(Patch::new(state), |it, (set, uv)| it.uv(set, uv));
    items(&case["maps"]).iter().fold(patch, |patch, map| {
        let wrap = ["wrap_s", "wrap_t"]
            .map(|key| [Wrap::Clamp, Wrap::Repeat, Wrap::Mirror][usize::from(byte(&map[key]))]);
        let filter = if map["filter"] == 1 { Filter::Linear } else { Filter::Nearest };
        let sampler = Sampler { wrap, magnify: filter, minify: filter, ..Sampler::default() };
        patch.texture(image_of(map).clone(), sampler)
    })
}

#[test]
fn indirect_vectors_match_exactly_unless_filtered() {
    let Some(cases) = load("indirect", "shader") else { return };
    let images = ["noise", "coded"].map(|name| image(&name.into()));
    let (filtered, exact): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| {
        let map = byte(&items(&case["stages"]).last().unwrap()["map"]);
        case["output"] == "texel" && case["maps"][usize::from(map)]["filter"] == 1
    });
    let patch = |case: &Value| indirect_patch(case, &images);
    check("Indirect", &exact, true, patch, |case| (bytes(&case["expected"]), 0));
    // A direct lookup lands half a step of 1/128 from the case's, and the console rounds down.
    check("Filtered", &filtered, true, patch, |case| (bytes(&case["expected"]), 3));
}

fn lighting_patch(case: &Value) -> Patch {
    let controls = ["color_control", "alpha_control"].map(|key| {
        let field = |name: &str| byte(&case[key][name]);
        let mut it = gx::Channel::default();
        [it.lit, it.material_from_vertex, it.ambient_from_vertex] =
            ["lighting", "material_source", "ambient_source"].map(|name| field(name) == 1);
        [it.lights, it.diffuse, it.attenuation] =
            ["light_mask", "diffuse", "attenuation"].map(field);
        it
    });
    let channel = usize::from(byte(&case["channel"]));
    let mut state = rasterised(controls);
    state.program.channels.splice(..0, vec![Default::default(); channel]);
    state.program.stages[0].channel = 4 + channel as u8;
    state.material_colours[channel] = rgba(&case["material"]);
    state.ambient_colours[channel] = rgba(&case["ambient"]);

    // Only where the lights lie from the vertex matters, so all are moved to put it at the eye.
    let vector = |value: &Value| Vec3::from(array(value, float));
    let mut patch = Patch { distance: 1e-4, ..Patch::new(state) };
    patch.model.meshes[0].normals = vec![vector(&case["normal"]); 4];
    patch.model.meshes[0].colours[channel] = vec![rgba(&case["vertex_color"]); 4];
    patch.model.lighting.lights.extend(items(&case["lights"]).iter().map(|light| Light {
        colour: rgba(&light["color"]),
        follows_camera: true,
        position: vector(&light["position"]) - vector(&case["position"]),
        direction: vector(&light["direction"]),
        angle: array(&light["a"], float),
        falloff: array(&light["k"], float),
    }));
    patch
}

#[test]
fn lighting_vectors_match_within_single_precision() {
    let Some(cases) = load("lighting", "software") else { return };
    check("Lighting", &cases, true, lighting_patch, |case| (bytes(&case["expected"]), 1));
}

#[test]
fn fog_vectors_match_from_the_distance() {
    let Some(cases) = load("fog", "") else { return };
    let patch = |case: &Value| {
        let mut state = flat(rgba(&case["color"]));
        let fog = &mut state.fog;
        (fog.kind, fog.colour) = (byte(&case["type"]), rgba(&case["fog_color"]));
        [fog.start, fog.end, fog.near, fog.far] =
            ["start", "end", "near", "far"].map(|key| float(&case[key]));
        Patch { distance: float(&case["z"]), ..Patch::new(state) }
    };
    check("Fog", &cases, false, patch, |case| (bytes(&case["expected"]), 3));
}

fn blend_patch(case: &Value) -> Patch {
    let mut state = flat(rgba(&case["src"]));
    let it = &mut state.blend;
    [it.mode, it.source, it.destination, it.logic_op] =
        ["mode", "src_factor", "dst_factor", "logic_op"].map(|key| byte(&case[key]));
    Patch::new(flat(rgba(&case["dst"]))).then(state)
}

#[test]
fn blend_vectors_match_within_rounding() {
    let Some(cases) = load("blend", "") else { return };
    let (logic, blends): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| {
        case["mode"] == 2 && ![0, 3, 5, 10, 12, 15].contains(&byte(&case["logic_op"]))
    });
    let (rgb8, rgba6): (Vec<_>, Vec<_>) = blends.into_iter().partition(|it| it["format"] == "rgb8");
    check("Blend, RGB8", &rgb8, false, blend_patch, |case| (bytes(&case["expected"]), 2));
    // Our target keeps the two low bits that the console's drops.
    check("Blend, RGBA6", &rgba6, true, blend_patch, |case| (bytes(&case["expected"]), 2 + 3));

    // As a scene has it: only these materials write alpha, and the picture shows none.
    let own_patch = |case: &Value| {
        let mut patch = blend_patch(case);
        for material in &mut patch.model.materials {
            let Shading::Gx(state) = &mut material.shading else { panic!() };
            state.blend.alpha_update = true;
        }
        patch
    };
    check("Blend, RGBA6, colour", &rgba6, false, own_patch, |case| {
        ([&bytes(&case["expected"])[..3], &[255]].concat(), 2 + 3)
    });
    let revealed = |case: &Value| own_patch(case).then(crate::pixel_engine::showing_alpha());
    check("Blend, RGBA6, alpha read back", &rgba6, false, revealed, |case| {
        (vec![byte(&case["expected"][3]); 3], 2 + 3)
    });

    // The other logic ops hold only for 0 and 255, so each byte is replaced by its top bit.
    let expressible = logic.into_iter().filter(|it| ![11, 14].contains(&byte(&it["logic_op"])));
    let widened = expressible.map(|mut case| {
        for key in ["src", "dst", "expected"] {
            case[key] = bytes(&case[key]).into_iter().map(|part| part / 128 * 255).collect();
        }
        case
    });
    let widened: Vec<_> = widened.collect();
    check("Logic", &widened, true, blend_patch, |case| (bytes(&case["expected"]), 0));
}

/// A patch's model, whose every vertex is alike.
struct Flat<'a>(&'a Model);

impl Flat<'_> {
    fn state(&self) -> &gx::Material {
        let Shading::Gx(state) = &self.0.materials[0].shading else { panic!() };
        state
    }

    fn pixel(&self) -> [u8; 4] {
        Tev::decode(&self.state().program).run(self.state(), self)
    }
}

impl Surface for Flat<'_> {
    fn raster(&self, channel: usize) -> [u8; 4] {
        let mesh = &self.0.meshes[0];
        let normal = mesh.normals.first().copied().unwrap_or_default();
        let colour = mesh.colours[channel].first().copied().unwrap_or([255; 4]);
        let vertex = Vertex { position: Vec3::ZERO, normal, colour };
        evaluate::light(self.state(), channel, &vertex, &self.0.lighting.lights)
    }

    fn coordinate(&self, index: usize, map: usize) -> IVec2 {
        let frame = &self.0.frames[map];
        let uv = self.0.meshes[0].uvs[index].first().copied().unwrap_or_default();
        (uv * 128. * Vec2::new(frame.width as f32, frame.height as f32)).as_ivec2()
    }

    fn texel(&self, map: usize, at: IVec2) -> [u8; 4] {
        let Sampler { wrap, magnify, .. } = self.0.textures[map].sampler;
        evaluate::sample(&self.0.frames[map], wrap, magnify, at)
    }
}

/// Holds what `work` makes of each case to within `tolerance` of what Dolphin drew.
fn check_evaluator(name: &str, oracle: &str, tolerance: u8, work: impl Fn(&Value) -> [u8; 4]) {
    let Some(cases) = load(name, oracle) else { return };
    let expected = |case: &Value| bytes(case["expected"].get("rgba").unwrap_or(&case["expected"]));
    let gaps: Vec<_> = cases.iter().map(|case| gap(&work(case), &expected(case))).collect();
    println!("{name}: {} of {} exact", gaps.iter().filter(|&&gap| gap == 0).count(), gaps.len());
    let wrong = cases.iter().zip(gaps).filter(|&(_, gap)| gap > tolerance);
    let wrong: Vec<_> = wrong.map(|(case, gap)| format!("{} by {gap}", case["id"])).collect();
    assert!(wrong.is_empty(), "{name}: {wrong:?}");
}

#[test]
fn the_evaluator_gives_dolphins_stages_and_lookups_exactly() {
    check_evaluator("tev", "shader", 0, |case| {
        let patch = tev_patch(case);
        let (surface, pixel) = (Flat(&patch.model), Flat(&patch.model).pixel());
        let is_kept = surface.state().program.alpha_test.passes(pixel[3]);
        assert_eq!(!is_kept, case["expected"]["discarded"], "{}", case["id"]);
        pixel
    });
    let images = ["noise", "coded"].map(|name| image(&name.into()));
    check_evaluator("indirect", "shader", 0, |case| {
        Flat(&indirect_patch(case, &images).model).pixel()
    });
}

#[test]
fn the_evaluator_gives_dolphins_light_fog_and_blends() {
    check_evaluator("lighting", "software", 1, |case| Flat(&lighting_patch(case).model).pixel());
    // The console works from a depth of 24 bits, and we from the distance.
    check_evaluator("fog", "", 3, |case| {
        let (mut state, pixel) = (gx::Fog::default(), rgba(&case["color"]));
        state.kind = byte(&case["type"]);
        let [start, end, distance] = ["start", "end", "z"].map(|key| float(&case[key]));
        let fog = Fog { start, end, colour: array(&case["fog_color"], byte) };
        state.curve().map_or(pixel, |curve| evaluate::fog(pixel, curve, fog, distance))
    });
    check_evaluator("blend", "", 0, |case| {
        let patch = blend_patch(case);
        let Shading::Gx(state) = &patch.model.materials[1].shading else { panic!() };
        // A frame of 6 bits a channel repeats the top two.
        let stored = |colour: [u8; 4]| match case["format"] == "rgb8" {
            true => colour,
            false => colour.map(|part| part & 0xfc | part >> 6),
        };
        stored(evaluate::blend(state.blend, rgba(&case["src"]), stored(rgba(&case["dst"]))))
    });
}
