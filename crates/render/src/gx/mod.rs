//! The pipelines and GPU data for `Shading::Gx`: the GameCube's fixed functions, as shaders.

mod cache;
mod fixed;
mod maps;
mod tex_matrix;
mod uniforms;
mod vertices;
mod wgsl;

use hexcavate_core::gx::Material;
use hexcavate_scene::{
    Mesh, Model, Sampler,
    viewer::{Settings, Shade, Viewer},
};

pub use wgsl::wgsl;

use self::{
    cache::{Cache, Look},
    maps::{MapLayout, Maps},
    uniforms::{Blocks, Uniforms},
};
use crate::{Gpu, Result, View, pipeline::Pipelines};

/// What lasts from one scene to the next.
pub(crate) struct Gx {
    uniform_layout: wgpu::BindGroupLayout,
    map_layout: MapLayout,
    cache: Cache,
}

/// Gathers a scene's GX data, mesh by mesh.
#[derive(Default)]
pub(crate) struct Loader {
    blocks: Blocks,
    samplers: Vec<(Sampler, wgpu::Sampler)>,
    maps: Vec<Maps>,
    /// The latest model's index, and the offset of its lights.
    model: Option<(usize, u32)>,
}

/// What a scene's GX meshes share.
pub(crate) struct Shared {
    uniforms: Uniforms,
    maps: Vec<Maps>,
}

/// One mesh's part of the data.
pub(crate) struct Surface {
    layout: vertices::Layout,
    /// Of its material and its lights.
    offsets: [u32; 2],
    maps: usize,
    /// Made when it is first needed.
    pipeline: Option<(Look, wgpu::RenderPipeline)>,
}

impl Gx {
    /// Past this many pipelines, a new scene starts with none.
    const KEPT_PIPELINES: usize = 512;

    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            uniform_layout: Uniforms::layout(gpu),
            map_layout: MapLayout::new(gpu)?,
            cache: Cache::default(),
        })
    }

    pub fn finish(&mut self, gpu: &Gpu, loader: Loader) -> Result<Shared> {
        if self.cache.len() > Self::KEPT_PIPELINES {
            self.cache = Cache::default();
        }
        let uniforms = Uniforms::new(gpu, &self.uniform_layout, loader.blocks)?;
        Ok(Shared { uniforms, maps: loader.maps })
    }

    pub fn pipeline_count(&self) -> usize {
        self.cache.len()
    }

    /// Sets the pipeline and bind groups that draw `surface`.
    pub fn bind(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        pipelines: &Pipelines,
        shared: &mut Shared,
        surface: &mut Surface,
        (state, look): (&Material, Look),
    ) {
        surface.pipeline.take_if(|it| it.0 != look);
        let (_, pipeline) = surface.pipeline.get_or_insert_with(|| {
            let groups = [&self.uniform_layout, &self.map_layout.layout];
            (look, self.cache.pipeline(pipelines, groups, (state, look), &surface.layout))
        });
        pass.set_pipeline(pipeline);
        pass.set_bind_group(1, &shared.uniforms.group, &surface.offsets);
        let maps = shared.maps[surface.maps].group(&pipelines.gpu, &self.map_layout, state.maps);
        pass.set_bind_group(2, maps, &[]);
    }
}

/// How the settings would have a material drawn, or `None` if it culls every face.
pub(crate) fn look(
    settings: &Settings,
    model: usize,
    index: u32,
    state: &Material,
) -> Option<Look> {
    let look = match (settings.shade, settings.stage_count(model, index)) {
        (Shade::Flat | Shade::Wire, _) => Look::Plain,
        (_, Some(count)) if count < state.program.stages.len() => Look::Stages(count),
        _ => Look::Whole,
    };
    (state.cull & 3 != 3).then_some(look)
}

impl Loader {
    /// Uploads a mesh, and gives its vertices too. A model's meshes must come together.
    pub fn surface(
        &mut self,
        gpu: &Gpu,
        (model_index, model): (usize, &Model),
        (material, state): (usize, &Material),
        mesh: &Mesh,
    ) -> Result<(Surface, wgpu::Buffer)> {
        let lights = match self.model {
            Some((latest, lights)) if latest == model_index => lights,
            _ => {
                self.maps.push(Maps::new(gpu, model, &mut self.samplers)?);
                self.model.insert((model_index, self.blocks.lighting(model_index))).1
            }
        };
        let (layout, vertices) = vertices::upload(gpu, mesh, &wgsl::attributes(&state.program))?;
        let offsets = [self.blocks.material(model_index, material), lights];
        Ok((Surface { layout, offsets, maps: self.maps.len() - 1, pipeline: None }, vertices))
    }
}

impl Shared {
    pub fn update(&mut self, gpu: &Gpu, viewer: &Viewer, view: &View) {
        self.uniforms.update(gpu, viewer, view);
    }
}
