//! A GX material's fragment, by the exact evaluator.

use std::cell::RefCell;

use glam::{IVec2, Vec2, Vec3, Vec4};
use hexcavate_core::Span;
use hexcavate_core::gx::{Material, Operand, TexelFormat};
use hexcavate_gx::evaluate::{self, Step, Surface, Vertex};
use hexcavate_gx::{Tev, bytes, unit};
use hexcavate_scene::{DrawList, Filter, Frame, Light, Texture};

use super::{Fragment, Sample, Setting, Shaded, Stage, Texel, Tracer};
use crate::gx::{Look, fog_of, look};

/// The texels that the console's copy of the frame has.
const COPY: Vec2 = Vec2::new(304.0, 224.0);

/// One of a square's pixels, which notes what the stages ask of it.
struct Probe<'a> {
    tracer: &'a Tracer<'a>,
    sample: &'a Sample<'a>,
    state: &'a Material,
    channels: Vec<[u8; 4]>,
    coordinates: Vec<Vec2>,
    /// The lookups of the top left, top right and bottom left. Without them, the first level is read.
    square: Option<[Vec<Texel>; 3]>,
    texels: RefCell<Vec<Texel>>,
    steps: RefCell<Vec<(Step, usize)>>,
}

impl Probe<'_> {
    /// `None` for the frame's copy.
    fn texture(&self, map: usize) -> Option<(&Texture, Option<&Frame>)> {
        let (model, index) = (self.sample.model, usize::from(self.state.maps[map]?));
        let drawn = &model.textures[model.drawn_texture(index)?];
        let is_copy = drawn.is_frame_copy || model.textures[index].is_frame_copy;
        Some((drawn, model.frames_of(drawn).first().filter(|_| !is_copy)))
    }

    fn size(&self, map: usize) -> Vec2 {
        self.texture(map).map_or(Vec2::ONE, |it| {
            it.1.map_or(COPY, |it| Vec2::new(it.width as f32, it.height as f32))
        })
    }

    /// Between the four nearest pixels of what has been drawn.
    fn copied(&self, at: Vec2) -> [u8; 4] {
        let size = Vec2::from(self.tracer.view.size.map(|it| it as f32));
        let at = (at / COPY * size - 0.5).clamp(Vec2::ZERO, size - 1.0);
        let pixel = |step: IVec2| unit(self.tracer.draw(at.as_ivec2() + step, false).color);
        let row = |start: IVec2| pixel(start).lerp(pixel(start + IVec2::X), at.x.fract());
        bytes(row(IVec2::ZERO).lerp(row(IVec2::Y), at.y.fract()))
    }
}

/// Also gives the level that it is from.
fn filtered(texture: &Texture, frame: &Frame, at: Vec2, spread: f32) -> ([u8; 4], f32) {
    let (sampler, levels) = (texture.sampler, Vec::from_iter(frame.levels()));
    let [least, most] = sampler
        .between_levels
        .map_or([0.0; 2], |_| sampler.lod_range.map(|it| it.clamp(0.0, 32.0)));
    let wanted = (spread.log2() + sampler.lod_bias.clamp(-15.0, 15.0))
        .max(least.min(most))
        .min(most.max(1.0 / 128.0));
    let filter = if wanted > 0.0 { sampler.minify } else { sampler.magnify };
    let last = (levels.len() as u32 - 1).min(frame.width.max(frame.height).ilog2());
    let level = if sampler.between_levels == Some(Filter::Linear) {
        wanted
    } else {
        (wanted + 0.5).ceil() - 1.0
    }
    .clamp(0.0, last as f32);
    let read = |level: u32| {
        let sides = [frame.width, frame.height].map(|side| (side >> level).max(1) as i32);
        let at = at * IVec2::from(sides).as_vec2()
            / Vec2::new(frame.width as f32, frame.height as f32)
            * 128.0;
        unit(evaluate::sample_level(
            levels[level as usize],
            sides,
            sampler.wrap,
            filter,
            at.round().as_ivec2(),
        ))
    };
    (bytes(read(level as u32).lerp(read(last.min(level as u32 + 1)), level.fract())), level)
}

fn bytes_of(texture: &Texture, frame: &Frame, at: Vec2) -> Option<Span> {
    let place = evaluate::wrapped(
        at.floor().as_ivec2(),
        [frame.width as i32, frame.height as i32],
        texture.sampler.wrap,
    );
    let own =
        TexelFormat::named(&texture.format)?.span_of(place.map(|it| it as u64), frame.width.into());
    Some(Span::new(
        u64::from(texture.spans.get(1).filter(|it| it.len > 0)?.start) + own.start,
        own.len,
    ))
}

impl Surface for Probe<'_> {
    fn raster(&self, channel: usize) -> [u8; 4] {
        self.channels.get(channel).copied().unwrap_or_default()
    }

    fn coordinate(&self, index: usize, map: usize) -> IVec2 {
        (self.coordinates[index] * self.size(map) * 128.0).round().as_ivec2()
    }

    fn texel(&self, map: usize, at: IVec2) -> [u8; 4] {
        let (at, turn) = (at.as_vec2() / 128.0, self.texels.borrow().len());
        let mut texel = Texel {
            texture: "none".into(),
            stage: None,
            at: at.into(),
            level: 0.0,
            color: [255; 4],
            path: None,
            bytes: None,
        };
        match self.texture(map) {
            Some((texture, Some(frame))) => {
                let spread = self.square.as_ref().map_or(0.0, |square| {
                    let [corner, right, below] =
                        square.each_ref().map(|it| Vec2::from(it[turn].at));
                    corner.distance(right).max(corner.distance(below))
                });
                (texel.color, texel.level) = filtered(texture, frame, at, spread);
                let own = bytes_of(texture, frame, at).map(Into::into);
                texel.bytes = own.or(Some(texture.span).filter(|it| it.len > 0));
                (texel.texture, texel.path) = (
                    texture.name.clone(),
                    Some(texture.origin.clone()).filter(|it| !it.is_empty()),
                );
            }
            Some((_, None))
                if self.square.is_some() && self.sample.model.list >= DrawList::AfterCopy =>
            {
                (texel.texture, texel.color) = ("the frame so far".into(), self.copied(at));
            }
            _ => {}
        }
        let colour = texel.color;
        self.texels.borrow_mut().push(texel);
        colour
    }

    fn note(&self, step: &Step) {
        self.steps.borrow_mut().push((*step, self.texels.borrow().len()));
    }
}

/// Each corner's lit channels and its coordinates.
fn corners(
    tracer: &Tracer<'_>,
    sample: &Sample<'_>,
    state: &Material,
) -> [(Vec<[u8; 4]>, Vec<Vec3>); 3] {
    let view_from_world = tracer.view.camera.view_from_world();
    let in_view = |&light: &Light| match light.follows_camera {
        true => light,
        false => Light {
            position: view_from_world.transform_point3(light.position),
            direction: view_from_world.transform_vector3(light.direction),
            ..light
        },
    };
    let lights = Vec::from_iter(
        sample.model.lighting_of(sample.instance.lighting).lights.iter().map(in_view),
    );
    let help =
        [if tracer.viewer.settings().bright { 255.0 } else { 0.0 }, sample.material.exposure];
    sample.corners.each_ref().map(|corner| {
        let normal =
            view_from_world.transform_vector3(corner.turned(corner.vector(&corner.mesh.normals)));
        let channels = Vec::from_iter((0..state.program.channels.len().min(2)).map(|channel| {
            let colour =
                corner.mesh.colours[channel].get(corner.vertex).copied().unwrap_or([255; 4]);
            evaluate::light_helped(
                state,
                channel,
                &Vertex { position: corner.in_view(), normal, colour },
                &lights,
                help,
            )
        }));
        let coordinates = corner.coordinates(state, &channels, &lights);
        (channels, coordinates)
    })
}

/// `None` if the material is not drawn.
pub(super) fn shade(tracer: &Tracer<'_>, sample: &Sample<'_>, stored: &Material) -> Option<Shaded> {
    let (settings, mut state) = (tracer.viewer.settings(), stored.clone());
    let lighting = sample.model.lighting_of(sample.instance.lighting);
    state.ambient_colours[0] = lighting.ambient.unwrap_or(state.ambient_colours[0]);
    let look =
        look(settings, sample.model_index, (sample.material_index, sample.material.mask), stored)?;
    state.blend.colour_update |= look == Look::Unmasked;
    let is_partial = matches!(look, Look::Stages(_));
    if let Look::Stages(count) = look {
        state.program.stages.truncate(count);
        state
            .program
            .stages
            .last_mut()
            .into_iter()
            .for_each(|it| (it.colour.clamp, it.alpha.clamp) = (true, true));
        state.program.alpha_test = Default::default();
    }
    let (state, program, corners) = (&state, &state.program, corners(tracer, sample, &state));
    let tev = Tev::decode(program);
    let run = |pixel: usize, square| {
        let channel = |at: usize| {
            bytes(
                sample
                    .mixed(pixel, corners.each_ref().map(|it| unit(it.0[at])))
                    .clamp(Vec4::ZERO, Vec4::ONE),
            )
        };
        let coordinate =
            |at: usize| match sample.mixed(pixel, corners.each_ref().map(|it| it.1[at])) {
                own if program.tex_gens[at].kind != 0 => own.truncate(),
                own if own.z == 0.0 => (own.truncate() / 2.0).clamp(Vec2::NEG_ONE, Vec2::ONE),
                own => own.truncate() / own.z,
            };
        let (channels, coordinates) = (
            (0..corners[0].0.len()).map(channel).collect(),
            (0..corners[0].1.len()).map(coordinate).collect(),
        );
        let probe = Probe {
            tracer,
            sample,
            state,
            channels,
            coordinates,
            square,
            texels: RefCell::default(),
            steps: RefCell::default(),
        };
        (tev.run(state, &probe), probe)
    };
    let reads_copy = |probe: &Probe<'_>| {
        tev.stages.iter().filter_map(|it| probe.texture(it.map?)).any(|it| it.1.is_none())
    };
    let (mut pixel, probe) = run(0, Some([1, 2, 3].map(|it| run(it, None).1.texels.into_inner())));
    if reads_copy(&probe) && sample.model.list < DrawList::AfterCopy {
        return None;
    }

    let span = |place: usize| sample.material.spans.get(1 + place).copied();
    let setting = |place: usize, text: String, color| Setting {
        text,
        color,
        bytes: span(stored.program.stages.len() + place),
    };
    let (mut texels, mut stages, mut asked) =
        (probe.texels.into_inner(), Vec::new(), tev.lookups.len());
    for (at, (step, so_far)) in probe.steps.into_inner().into_iter().enumerate() {
        texels[asked..so_far].iter_mut().for_each(|it| it.stage = Some(at));
        asked = so_far;
        let (inputs, result) = (step.inputs.map(Into::into), step.result.into());
        stages.push(Stage {
            equations: program.stages[at].equations(),
            inputs,
            result,
            bytes: span(at),
        });
    }
    texels.retain(|it| it.stage.is_none_or(|at| tev.stages[at].reads(Operand::Texture)));
    let channels = probe
        .channels
        .iter()
        .zip(&program.channels)
        .map(|(&colour, own)| setting(0, own[0].to_string(), colour));
    let mut fragment = Fragment {
        coordinates: probe.coordinates.iter().map(|&it| it.into()).collect(),
        channels: channels.collect(),
        alpha_test: Some(setting(1, program.alpha_test.to_string(), pixel)),
        blend: (!is_partial).then(|| setting(3, state.blend.to_string(), pixel)),
        texels,
        stages,
        ..Fragment::at(tracer, sample)
    };
    let passes = program.alpha_test.passes(pixel[3]);
    if let Some((curve, fog)) =
        state.fog.curve().zip(fog_of(state, lighting, settings)).filter(|_| !is_partial)
    {
        pixel = evaluate::fog(pixel, curve, fog, fragment.distance);
        let [red, green, blue] = fog.colour;
        fragment.fog = Some(setting(
            2,
            format!("towards {red} {green} {blue}, from {:.0} to {:.0}", fog.start, fog.end),
            pixel,
        ));
    }
    let blend = Some(state.blend).filter(|_| !is_partial);
    Some(Shaded {
        fragment,
        pixel,
        passes,
        hides: state.hides_behind_holes(),
        blend,
        depth: state.depth,
    })
}
