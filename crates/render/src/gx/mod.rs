//! The pipelines and GPU data for `Shading::Gx`: the GameCube's fixed functions, as shaders.

mod cache;
mod fixed;
mod frame_alpha;
mod maps;
mod uniforms;
mod vertices;

use glam::Mat4;
use hexcavate_core::gx::Material;
use hexcavate_scene::{Fog, Mesh, Model, Sampler};
use hexcavate_viewer::{Settings, Shade};

pub(crate) use frame_alpha::AlphaUse;
pub(crate) use uniforms::{Uniforms, Values, fog_of};

pub(crate) use cache::Look;

use self::{
    cache::Cache,
    frame_alpha::Wipes,
    maps::{Chosen, MapLayout, Maps},
    uniforms::Blocks,
};
use crate::{Gpu, Result, pipeline::Pipelines};

/// What lasts from one scene to the next.
pub(crate) struct Gx {
    uniform_layout: wgpu::BindGroupLayout,
    map_layout: MapLayout,
    cache: Cache,
    /// Made when a material first writes alpha, or refracts.
    pub wipes: Option<Wipes>,
    /// Those of this scene. A device allows only a few thousand.
    samplers: Vec<(Sampler, wgpu::Sampler)>,
}

/// What a model's GX meshes share.
#[derive(Default)]
pub(crate) struct Shared {
    pub maps: Maps,
    lights: Blocks,
}

/// One draw's part of the data.
pub(crate) struct Surface {
    layout: vertices::Layout,
    /// The cache's number for the pipeline that draws this look.
    pipeline: (Look, usize),
    /// And for that of its footprint, if it refracts.
    footprint: Option<usize>,
    /// A number for its pipeline, unless it has to keep its place among other draws.
    pub sorting_state: Option<usize>,
    maps: Option<Chosen>,
    /// How many texture matrices it takes to cover those that its shader reads.
    matrix_count: usize,
    material: Blocks,
    /// What its values were last written for, and their offset.
    written: (Occasion, u32),
}

/// A frame, and all that a material's values take from a lighting.
type Occasion = (u64, Option<[u8; 4]>, Option<Fog>, bool);

/// Makes what one frame's surfaces lack.
pub(crate) struct Frame<'a> {
    pub gx: &'a mut Gx,
    pub pipelines: &'a Pipelines,
    /// `view_from_world` and `clip_from_view`.
    pub camera: [Mat4; 2],
    /// The frame's copy, if the scene has a use for one.
    pub copy: Option<&'a wgpu::TextureView>,
    /// How many more pipelines may be made, if there is a limit.
    pub budget: Option<usize>,
    /// Whether a pipeline has been refused.
    pub has_run_out: bool,
}

impl Gx {
    /// Past this many pipelines, a new scene starts with none.
    const KEPT_PIPELINES: usize = 512;

    pub fn new(pipelines: &Pipelines) -> Result<Self> {
        Ok(Self {
            uniform_layout: Uniforms::layout(&pipelines.gpu),
            map_layout: MapLayout::new(&pipelines.gpu)?,
            cache: Cache::new(pipelines.target.keeps_alpha),
            wipes: None,
            samplers: Vec::new(),
        })
    }

    /// To be called between scenes, when no surface is left.
    pub fn trim(&mut self) {
        self.samplers.clear();
        self.cache.trim(Self::KEPT_PIPELINES);
    }

    pub fn pipeline_count(&self) -> usize {
        self.cache.made()
    }

    /// Room for this many materials and models.
    pub fn uniforms(&self, gpu: &Gpu, blocks: usize) -> Result<Uniforms> {
        Uniforms::new(gpu, &self.uniform_layout, blocks)
    }

    pub fn share(&mut self, gpu: &Gpu, model: &Model) -> Result<Shared> {
        Ok(Shared { maps: Maps::new(gpu, model, &mut self.samplers)?, lights: Blocks::default() })
    }

    /// Uploads meshes of one material, and gives their vertices too.
    pub fn surface(
        &mut self,
        gpu: &Gpu,
        state: &Material,
        meshes: &[&Mesh],
    ) -> Result<(Surface, wgpu::Buffer)> {
        let (layout, vertices) =
            vertices::upload(gpu, meshes, &hexcavate_gx::attributes(&state.program))?;
        let number = self.cache.number(state, Look::Whole, &layout);
        let slots = state.program.tex_gens.iter().filter_map(|it| it.matrix_slot());
        let surface = Surface {
            layout,
            pipeline: (Look::Whole, number),
            footprint: None,
            sorting_state: fixed::is_solid(state).then_some(number),
            maps: None,
            matrix_count: slots.max().map_or(0, |last| last + 1),
            material: Blocks::default(),
            written: Default::default(),
        };
        Ok((surface, vertices))
    }

    /// The pipeline and the maps of a surface that has been prepared.
    pub fn state<'a>(
        &'a self,
        surface: &'a Surface,
    ) -> Option<(&'a wgpu::RenderPipeline, &'a wgpu::BindGroup)> {
        Some((self.cache.get(surface.pipeline.1)?, &surface.maps.as_ref()?.group))
    }

    /// The pipeline that marks where a refracting surface can be seen.
    pub fn footprint(&self, surface: &Surface) -> Option<&wgpu::RenderPipeline> {
        self.cache.get(surface.footprint?)
    }

    /// The pipelines that then draw the same triangles again, in turn.
    pub fn later_passes(&self, surface: &Surface) -> impl Iterator<Item = &wgpu::RenderPipeline> {
        self.cache.after(surface.pipeline.1)
    }
}

/// How the settings would have a material drawn, or `None` if it is not.
pub(crate) fn look(
    settings: &Settings,
    model: usize,
    (index, is_mask): (u32, bool),
    state: &Material,
) -> Option<Look> {
    let look = match (settings.shade, settings.stage_count(model, index)) {
        (shade, _) if is_mask && !settings.masks => {
            (shade == Shade::Textured && !state.blend.colour_update).then_some(Look::Whole)?
        }
        (Shade::Flat | Shade::Wire, _) => Look::Plain,
        (_, Some(count)) if count < state.program.stages.len() => Look::Stages(count),
        _ if is_mask => Look::Unmasked,
        _ => Look::Whole,
    };
    (state.cull & 3 != 3).then_some(look)
}

impl Frame<'_> {
    /// Whether the surface can now be drawn.
    pub fn prepare(
        &mut self,
        shared: &mut Shared,
        surface: &mut Surface,
        state: &Material,
        look: Look,
    ) -> bool {
        let Gx { uniform_layout, map_layout, cache, wipes, .. } = &mut *self.gx;
        if surface.maps.as_ref().is_none_or(|maps| maps.choice != state.maps) {
            let gpu = &self.pipelines.gpu;
            surface.maps = Some(shared.maps.choose(gpu, map_layout, self.copy, state.maps));
        }
        let is_alpha_free = !self.pipelines.target.keeps_alpha;
        let stages = match &surface.maps {
            Some(maps) if maps.copies != 0 && look == Look::Whole && is_alpha_free => {
                hexcavate_gx::refracting_stages(&state.program, maps.copies)
            }
            _ => 0,
        };
        let look = if stages == 0 { look } else { Look::Refracting(stages) };
        if stages != 0 || state.blend.alpha_update && is_alpha_free {
            wipes.get_or_insert_with(|| Wipes::new(self.pipelines));
        }
        if surface.pipeline.0 != look {
            surface.pipeline = (look, cache.number(state, look, &surface.layout));
            surface.footprint =
                (stages != 0).then(|| cache.number(state, Look::Footprint, &surface.layout));
        }
        // A footprint is drawn to the copy, and so cannot have the maps that hold it.
        let groups = [&*uniform_layout, &map_layout.layout];
        for (number, groups) in [(Some(surface.pipeline.1), &groups[..]), (surface.footprint, &[])]
        {
            let Some(number) = number.filter(|&it| cache.get(it).is_none()) else { continue };
            match &mut self.budget {
                Some(0) => {
                    self.has_run_out = true;
                    return false;
                }
                Some(left) => *left -= 1,
                None => {}
            }
            cache.make(self.pipelines, groups, number);
        }
        true
    }
}

impl Surface {
    /// Uploads the vertices of its meshes again, since they have moved.
    pub fn reshape(gpu: &Gpu, state: &Material, meshes: &[&Mesh], buffer: &wgpu::Buffer) {
        let extras = hexcavate_gx::attributes(&state.program);
        let stride = vertices::layout(&extras).stride;
        gpu.queue.write_buffer(buffer, 0, &vertices::interleave(meshes, &extras, stride));
    }

    pub fn reads_copy(&self) -> bool {
        self.maps.as_ref().is_some_and(|maps| maps.copies != 0)
    }

    pub fn refracts(&self) -> bool {
        self.footprint.is_some()
    }

    pub fn forget_copy(&mut self) {
        self.maps.take_if(|maps| maps.copies != 0);
    }

    /// Adds its values and its lights to the frame's, unless they are there. Gives their offsets,
    /// for group 1.
    pub fn write(
        &mut self,
        shared: &mut Shared,
        uniforms: &mut Uniforms,
        values: &Values<'_>,
    ) -> [u32; 2] {
        let lights = uniforms.add(&mut shared.lights, values, |to| uniforms::lighting(values, to));
        let lighting = values.model.lighting_of(values.lighting);
        let occasion = (uniforms.frame, lighting.ambient, lighting.fog, lighting.has_own_fog);
        if self.written.0 != occasion {
            let write =
                |to: &mut _| uniforms::material(values, self.maps.as_ref(), self.matrix_count, to);
            self.written = (occasion, uniforms.add(&mut self.material, values, write));
        }
        [self.written.1, lights]
    }
}
