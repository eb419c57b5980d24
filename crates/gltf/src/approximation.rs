//! A GX material as one picture: its stages are run on every texel of a canvas, with each texture
//! that is not on that at its average.

use glam::{Affine2, Vec2, Vec3, Vec4};
use hexcavate_core::gx::{Blend, Input, Material, Operand};

use super::canvas::Canvas;
use super::looks::Finish;
use super::tint::Tint;
use hexcavate_gx::{Tev, average_texels, bytes, evaluate::blended, is_ramp, texture_of, unit};
use hexcavate_scene::{Mesh, Model};

/// Less than this is lost in a byte.
const STEP: f32 = 1.0 / 255.0;

pub(super) struct Approximation<'a> {
    pub finish: Finish<'a>,
    /// The set of coordinates that the picture uses, and what is done to them.
    pub mapping: (usize, Affine2),
    pub tint: Tint,
}

/// What a material does with the light on it.
struct Lit {
    /// The rasterised colour that its picture is made with, and the result of that.
    raster: Vec4,
    full: Vec4,
    /// Whether it is darker without that.
    dims: bool,
    tint: Tint,
}

/// A material, and what its stages are fed.
struct Baker<'a> {
    state: &'a Material,
    tev: Tev,
    texels: [Vec4; 8],
    /// The maps that hold a copy of the frame.
    copies: Vec<usize>,
}

impl<'a> Approximation<'a> {
    pub fn of(
        model: &'a Model,
        material: &hexcavate_scene::Material,
        state: &Material,
        meshes: &[&Mesh],
    ) -> Self {
        let mut baker = Baker::new(model, state);
        let Lit { raster, full, dims, tint } = baker.light(model, material);
        let (stages, gain) = (&state.program.stages, tint.gain);
        let [colour, _] = state.program.channels.first().copied().unwrap_or_default();

        let canvas = Canvas::of(model, state, meshes);
        let mut picture =
            canvas.as_ref().map(|it| (it.layers[0].texture, it.size, baker.bake(it, raster)));
        let mut alphas = [false; 256];
        let plain = bytes(full);
        let texels = picture.as_ref().map_or(&plain[..], |it| &it.2);
        texels.iter().skip(3).step_by(4).for_each(|&alpha| alphas[usize::from(alpha)] = true);

        let cutoff = cutoff(state).filter(|_| baker.is_plain());
        let varies = alphas[..255].contains(&true) || gain.w != 0.0;
        let is_soft = alphas[1..255].contains(&true) || gain.w != 0.0;
        // Where both could serve, a cut-out is better: it needs no sorting.
        let is_blended = !baker.is_plain()
            || blends(state.blend)
                && varies
                && (cutoff.is_none() || is_soft && material.translucent);
        let mut cutoff = cutoff.filter(|_| varies);
        // A cutoff near 0 would pass nearly every texel of a smaller level.
        if let (Some(least), Some((_, _, rgba))) = (&mut cutoff, &mut picture) {
            let is_binary = !is_blended && gain.w == 0.0;
            for alpha in rgba.iter_mut().skip(3).step_by(4) {
                let passing = if is_binary { 255 } else { *alpha };
                *alpha = if f32::from(*alpha) < 255.0 * *least { 0 } else { passing };
            }
            *least = if is_binary { 0.5 } else { *least };
        }
        let finish = Finish {
            colour: if picture.is_some() { Vec4::ONE } else { full },
            picture,
            clamps: canvas.as_ref().is_some_and(|canvas| canvas.is_window),
            is_blended,
            cutoff,
            is_unlit: !colour.lit || !dims && !stages.iter().any(|it| is_ramp(state, it)),
            ..Finish::default()
        };
        let mapping = canvas.map_or((0, Affine2::IDENTITY), |canvas| canvas.mapping);
        Self { finish, mapping, tint }
    }

    pub fn tint(model: &Model, material: &hexcavate_scene::Material, state: &Material) -> Tint {
        Baker::new(model, state).light(model, material).tint
    }
}

impl<'a> Baker<'a> {
    fn new(model: &Model, state: &'a Material) -> Self {
        let stages = state.program.stages.iter();
        let copies =
            stages.filter(|it| texture_of(model, state, it).is_some_and(|it| it.is_frame_copy));
        let copies = copies.map(|stage| stage.map.into()).collect();
        let (tev, texels) = (Tev::decode(&state.program), average_texels(model, state));
        Self { state, tev, texels, copies }
    }

    fn light(&mut self, model: &Model, material: &hexcavate_scene::Material) -> Lit {
        let state = self.state;
        let [colour, alpha] = state.program.channels.first().copied().unwrap_or_default();
        // Stages often double or quadruple a light that is dim to begin with.
        let light = Input::Colour(Operand::Raster);
        let lit_stages =
            self.tev.stages.iter().skip_while(|stage| !stage.formulas[0].inputs.contains(&light));
        let boost = lit_stages.map(|stage| stage.scale()).product::<f32>().clamp(1.0, 4.0);
        let from_vertex = colour.material_from_vertex || colour.lit && colour.ambient_from_vertex;
        let own = unit(state.material_colours[0]);
        let rgb = if colour.material_from_vertex { Vec3::ONE } else { own.truncate() };
        let light = if colour.lit { light_level(model, state).max(1.0 / boost) } else { 1.0 };
        // Neither a texel nor a vertex's colour can pass 1, so they share the doubling.
        let baked = if from_vertex { light.midpoint(1.0 / boost) } else { light };
        let [light, baked] =
            if material.exposure < 1.0 { [material.exposure; 2] } else { [light, baked] };
        let rgb = rgb * baked;
        let raster = rgb.extend(if alpha.material_from_vertex { 1.0 } else { own.w });

        // A vertex's colour is kept only where taking it away darkens or clears the result.
        let full = self.shade(raster);
        let dims = (full - self.shade(raster * Vec4::W)).truncate().max_element() > STEP;
        let fades = full.w - self.shade(raster.with_w(0.0)).w > STEP;
        let gain = f32::from(from_vertex && dims) * light / baked;
        let gain = Vec3::splat(gain).extend(f32::from(alpha.material_from_vertex && fades));
        let glows = state.blend.mode == 1 && state.blend.destination == 1;
        Lit { raster, full, dims, tint: Tint { gain, glows } }
    }

    fn bake(&mut self, canvas: &Canvas<'_>, raster: Vec4) -> Vec<u8> {
        if let [layer] = canvas.layers[..] {
            // Textures repeat their colours, and the stages are slow.
            let mut known = vec![None; 1 << 12];
            let texels = layer.frame.rgba.as_chunks().0.iter().flat_map(|&texel| {
                let hash = u32::from_le_bytes(texel).wrapping_mul(0x9e37_79b1) >> 20;
                let slot = &mut known[hash as usize];
                slot.take_if(|it: &mut ([u8; 4], [u8; 4])| it.0 != texel);
                let shaded = slot.get_or_insert_with(|| {
                    self.texels[layer.map] = unit(texel);
                    (texel, bytes(self.shade(raster)))
                });
                shaded.1
            });
            return texels.collect();
        }
        let [width, height] = canvas.size;
        let texels = (0..width * height).flat_map(|index| {
            let at = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
            let at = at / Vec2::new(width as f32, height as f32);
            canvas.layers.iter().for_each(|layer| self.texels[layer.map] = layer.sample(at));
            bytes(self.shade(raster))
        });
        texels.collect()
    }

    /// Whether glTF can mix it with the frame just as the console does.
    fn is_plain(&self) -> bool {
        let Blend { source, destination, mode, .. } = self.state.blend;
        self.copies.is_empty()
            && (!blends(self.state.blend) || (mode, source, destination) == (1, 4, 5))
    }

    /// Where the mix is not plain, the colour and alpha that do the same over black and over white.
    fn shade(&mut self, raster: Vec4) -> Vec4 {
        if self.is_plain() {
            return self.tev.shade(self.state, &self.texels, raster);
        }
        let [dark, light] = [0.0, 1.0].map(|behind| {
            self.copies.iter().for_each(|&map| self.texels[map] = Vec4::splat(behind).with_w(1.0));
            let own = self.tev.shade(self.state, &self.texels, raster);
            let is_cut = cutoff(self.state).is_some_and(|least| own.w < least);
            if is_cut { Vec3::splat(behind) } else { blended(self.state.blend, own, behind) }
        });
        let alpha = (1.0 - (light - dark).element_sum() / 3.0).max(dark.max_element()).min(1.0);
        (dark / alpha.max(STEP)).extend(alpha)
    }
}

/// About how brightly a material is lit where it stands. A lamp on the camera does not count.
fn light_level(model: &Model, state: &Material) -> f32 {
    let brightest = |colour| unit(colour).truncate().max_element();
    let chosen = state.program.channels.first().map_or(0, |channel| channel[0].lights);
    // Its instances may each be lit in their own way, and the first stands for all.
    let lighting = model.other_lightings.first().unwrap_or(&model.lighting);
    let lights = lighting.lights.iter().zip(0..8).filter(|it| chosen >> it.1 & 1 == 1);
    let lights = lights.filter(|it| !it.0.follows_camera).map(|it| brightest(it.0.colour));
    (brightest(lighting.ambient.unwrap_or(state.ambient_colours[0]))
        + lights.fold(0.0, f32::max) / 2.0)
        .min(1.0)
}

/// Whether what is behind counts. Logic ops are taken as copies.
fn blends(Blend { mode, source, destination, .. }: Blend) -> bool {
    mode == 3 || mode == 1 && (!matches!(destination, 0 | 7) || matches!(source, 2 | 3))
}

/// The least alpha that passes the test, if some do not.
fn cutoff(state: &Material) -> Option<f32> {
    let test = state.program.alpha_test;
    let least = (0..=255).find(|&alpha| test.passes(alpha)).filter(|&least| least > 0)?;
    Some((f32::from(least) - 0.5) / 255.0)
}
