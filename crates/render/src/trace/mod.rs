//! How one pixel gets its colour, worked out on the CPU from the state that the GPU is given.
//! The fields of these types are the keys of `trace --json`, which scripts rely on.

mod basic;
mod coverage;
mod gx;

use glam::{IVec2, Vec3};
use hexcavate_core::gx::{Blend, Depth};
use hexcavate_gx::evaluate::{blend_on_screen, six_bits};
use hexcavate_scene::{ByteRange, DrawList, Material, Shading};
use hexcavate_viewer::{Shade, Viewer};
use serde::Serialize;
use ts_rs::TS;

use crate::{Error, Result, View};
use coverage::Sample;

#[derive(Debug, Serialize, TS)]
pub struct Trace {
    pub color: [u8; 4],
    pub background: [u8; 4],
    /// From back to front.
    pub fragments: Vec<Fragment>,
    /// Whatever the picture has that the trace lacks.
    pub notes: Vec<String>,
}

#[derive(Debug, Default, Serialize, TS)]
pub struct Fragment {
    pub material: String,
    /// In a level, the file that its bytes are in.
    pub path: Option<String>,
    pub face: ByteRange,
    pub bytes: Option<ByteRange>,
    /// Its turn to be drawn, from 0.
    pub order: usize,
    pub distance: f32,
    pub position: [f32; 3],
    pub outcome: Outcome,
    pub coordinates: Vec<[f32; 2]>,
    pub texels: Vec<Texel>,
    /// The lit colour of each channel.
    pub channels: Vec<Setting>,
    pub stages: Vec<Stage>,
    pub alpha_test: Option<Setting>,
    pub fog: Option<Setting>,
    pub blend: Option<Setting>,
    /// What the frame held before it, and after.
    pub behind: [u8; 4],
    pub color: [u8; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "FragmentOutcome")]
pub enum Outcome {
    #[default]
    Drawn,
    /// By the alpha test.
    Rejected,
    /// By the depth test.
    Hidden,
}

#[derive(Debug, Serialize, TS)]
pub struct Texel {
    pub texture: String,
    /// The stage that reads it; `None` for an indirect lookup.
    pub stage: Option<usize>,
    /// In texels of the first level.
    pub at: [f32; 2],
    pub level: f32,
    pub color: [u8; 4],
    /// The file that holds the texture, unless it is the model's.
    pub path: Option<String>,
    pub bytes: Option<ByteRange>,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "TracedStage")]
pub struct Stage {
    pub equations: [String; 2],
    /// A, B, C and D: in RGB the colour's, and in alpha the alpha's.
    pub inputs: [[i32; 4]; 4],
    pub result: [i32; 4],
    pub bytes: Option<ByteRange>,
}

/// A step in words, and the colour that it gives.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "TracedSetting")]
pub struct Setting {
    pub text: String,
    pub color: [u8; 4],
    pub bytes: Option<ByteRange>,
}

/// A fragment before it meets the frame.
struct Shaded {
    fragment: Fragment,
    pixel: [u8; 4],
    passes: bool,
    /// Whether it writes its depth even if it fails.
    hides: bool,
    blend: Option<Blend>,
    depth: Depth,
}

struct Tracer<'a> {
    viewer: &'a Viewer,
    view: &'a View,
}

impl Trace {
    /// `pixel` counts from the top left of the finished picture.
    #[inline(never)]
    pub fn of(viewer: &Viewer, view: &View, [x, y]: [u32; 2]) -> Result<Self> {
        let effects = viewer.scene().level().map(|it| it.effects).unwrap_or_default();
        if x >= view.size[0] || y >= view.size[1] {
            return Err(Error::BadRequest("the pixel lies outside the picture"));
        }
        if viewer.scene().plotted().is_some() || viewer.settings().shade != Shade::Textured {
            return Err(Error::BadRequest("only a textured model or level can be traced"));
        }
        let pixel =
            IVec2::new(if effects.mirror { view.size[0] - 1 - x } else { x } as i32, y as i32);
        let mut trace = Tracer { viewer, view }.draw(pixel, true);
        let [red, green, blue, share] = effects.wash.map(|it| f32::from(it) / 255.0);
        if share > 0.0 {
            let own = hexcavate_gx::unit(trace.color).truncate();
            trace.color = hexcavate_gx::bytes(
                own.lerp(own.x * Vec3::new(red, green, blue), share).extend(1.0),
            );
            trace.notes.push("The level's wash is applied last.".into());
        }
        if effects.bloom.is_some() {
            trace.notes.push(
                "Bloom is added to this, from the whole picture. Turn it off to see this colour."
                    .into(),
            );
        }
        trace.color[3] = 255;
        Ok(trace)
    }
}

impl Tracer<'_> {
    /// Unless `is_whole`, only as far as the frame's copy.
    fn draw(&self, pixel: IVec2, is_whole: bool) -> Trace {
        let [red, green, blue] = self.view.background;
        let background = [red, green, blue, 255];
        let mut trace =
            Trace { color: background, background, fragments: Vec::new(), notes: Vec::new() };
        let (mut nearest, mut is_in_backdrop, mut ranked) = (0.0, true, Vec::new());
        let samples = coverage::samples(self.viewer, self.view, pixel);
        for sample in samples.iter().filter(|it| is_whole || it.model.list < DrawList::AfterCopy) {
            if is_in_backdrop && sample.model.list != DrawList::Backdrop {
                (nearest, is_in_backdrop) = (0.0, false);
            }
            let shaded = match &sample.material.shading {
                Shading::Gx(state) => gx::shade(self, sample, state),
                &Shading::Basic { colour, texture } => {
                    Some(basic::shade(self, sample, colour, texture))
                }
                Shading::Outlined(_) => {
                    trace.notes = vec!["Collision is drawn over this.".into()];
                    None
                }
            };
            let Some(Shaded { mut fragment, pixel, passes, hides, blend: how, depth }) = shaded
            else {
                continue;
            };
            // A function has a bit each for nearer, level and farther.
            let side = sample.depth.partial_cmp(&nearest).map_or(2, |it| 1 - it as i8);
            let is_seen = !depth.test || depth.function >> side & 1 == 1;
            if is_seen && (passes || hides) && depth.test && depth.write {
                nearest = sample.depth;
            }
            fragment.behind = trace.color;
            if is_seen && passes {
                trace.color = written(how, pixel, trace.color);
            }
            fragment.outcome = if !passes {
                Outcome::Rejected
            } else if is_seen {
                Outcome::Drawn
            } else {
                Outcome::Hidden
            };
            fragment.blend.iter_mut().for_each(|it| it.color = trace.color);
            (fragment.color, fragment.order) = (trace.color, ranked.len());
            ranked.push((!is_in_backdrop, sample.depth, fragment));
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        trace.fragments.extend(ranked.into_iter().map(|it| it.2));
        trace
    }
}

fn written(how: Option<Blend>, pixel: [u8; 4], frame: [u8; 4]) -> [u8; 4] {
    let Some(how) = how else { return pixel };
    let mixed = blend_on_screen(how, pixel, frame);
    let [red, green, blue, _] = if how.colour_update { mixed } else { frame };
    [
        red,
        green,
        blue,
        if how.alpha_update { six_bits(how.constant_alpha.unwrap_or(mixed[3])) } else { frame[3] },
    ]
}

impl Fragment {
    fn at(tracer: &Tracer<'_>, sample: &Sample<'_>) -> Self {
        let Material { name, spans, .. } = sample.material;
        let in_view = sample.mixed(0, sample.corners.each_ref().map(|it| it.in_view()));
        Self {
            material: name.clone(),
            path: tracer.viewer.scene().level().map(|_| sample.model.origin.path.clone()),
            face: sample.model.faces[sample.face].record,
            bytes: spans.first().copied(),
            distance: -in_view.z,
            position: tracer
                .view
                .camera
                .view_from_world()
                .inverse()
                .transform_point3(in_view)
                .into(),
            ..Self::default()
        }
    }
}
